// The page's entry: what each message, key and click does.
import type { Table, ToPage } from '../table';
import { actionsFor } from './actions';
import { byId, setText } from './dom';
import { createExplorer } from './explorer';
import { host } from './host';
import { commandFor } from './keyboard';
import { grid, idAt } from './rows';

const explorer = createExplorer();
const filter = byId('filter', HTMLInputElement);
const grouped = byId('grouped', HTMLInputElement);

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'table') explorer.showTable(JSON.parse(data.json) as Table);
  else explorer.showDetails(data.id, data.text, data.trend);
});

/** The editor also acts on any key that reaches the window. */
function consume(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function applyFilter(): void {
  explorer.rearrange({ filter: filter.value, folded: [] });
  // The count is not itself announced, since it changes with every scan.
  setText(byId('announcement', HTMLElement), byId('count', HTMLElement).textContent);
}

filter.addEventListener('input', applyFilter);
filter.addEventListener('keydown', (event) => {
  if (event.isComposing) return;
  if (event.key === 'Escape') {
    filter.value = '';
    applyFilter();
  } else if (event.key === 'ArrowDown' || event.key === 'Enter') {
    consume(event);
    grid.focus();
    explorer.step(-Infinity, 'only');
  }
});
grouped.addEventListener('change', () => explorer.rearrange({ isGrouped: grouped.checked }));
document.addEventListener('keydown', (event) => {
  if (event.key !== 'f' || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
  consume(event);
  filter.focus();
  filter.select();
});

grid.addEventListener('keydown', (event) => {
  const command = event.target === grid ? commandFor(explorer, event) : undefined;
  if (!command) return;
  consume(event);
  // A key that is held down may move the cursor, but must not ask the same question again and again.
  if (!event.repeat || /^(?:Arrow|Page)/.test(event.key)) command();
});
grid.addEventListener('click', ({ target, shiftKey, ctrlKey, metaKey, detail, offsetX }) => {
  const id = idAt(target);
  if (id === undefined) return;
  const gesture = shiftKey ? 'range' : ctrlKey || metaKey ? 'toggle' : 'only';
  explorer.choose(id, gesture, 'pointer');
  const line = explorer.cursorLine();
  if (!line || gesture !== 'only') return;
  const isOnTwistie =
    target instanceof Element && offsetX < parseFloat(getComputedStyle(target).paddingLeft) && target.matches('.name');
  if (line.isExpanded === undefined) {
    if (detail === 2) explorer.act('explain');
  } else if (detail === (isOnTwistie ? 1 : 2)) {
    explorer.fold(line.group, line.isExpanded);
  }
});
// The editor draws the menu from the manifest, and gives its commands this context.
grid.addEventListener('contextmenu', ({ target }) => {
  const id = idAt(target);
  if (id !== undefined) {
    const isSelected = explorer.selectedRows().some((row) => row.id === id);
    explorer.choose(id, isSelected ? 'move' : 'only', 'pointer');
  }
  grid.dataset.vscodeContext = JSON.stringify({
    preventDefaultContextMenuItems: true,
    orphanReaperActions: actionsFor(explorer.selectedRows()).join(' '),
    ...explorer.chosen(),
  });
});
grid.addEventListener('scroll', explorer.drawViewport);
new ResizeObserver(explorer.drawViewport).observe(grid);

// The editor gives the focus to the page, not to anything on it.
let lastFocused: HTMLElement | undefined;
document.addEventListener('focusin', ({ target }) => target instanceof HTMLElement && (lastFocused = target));
function takeFocus(): void {
  if (document.activeElement !== document.body) return;
  const wanted = lastFocused ?? (explorer.hasCursor() ? grid : filter);
  (wanted.checkVisibility() ? wanted : grid).focus();
}
window.addEventListener('focus', takeFocus);
if (document.hasFocus()) takeFocus();

filter.value = explorer.arrangement().filter;
grouped.checked = explorer.arrangement().isGrouped;
host.postMessage({ type: 'ready' });
