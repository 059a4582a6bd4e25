// Only the rows in sight exist as elements, and each keeps its element, so a scan cannot swallow a click.
import type { Row } from '../table';
import type { Line } from './arrange';
import { chart, type Period } from './chart';
import { COLUMNS } from './columns';
import { byId, element, setAttributes, setText } from './dom';
import type { Selection } from './selection';

/** As `--row` in the style sheet. The header is as high. */
export const ROW_HEIGHT = 24;
const SPARE_ROWS = 10;

export const grid = byId('grid', HTMLElement);
const body = byId('rows', HTMLElement);
const drawn = new Map<string, { node: HTMLElement; row?: Row }>();
let serial = 0;

export const rowsPerPage = (): number => Math.max(1, Math.floor(grid.clientHeight / ROW_HEIGHT) - 1);

export const idAt = (target: EventTarget | null): string | undefined =>
  target instanceof Element ? target.closest<HTMLElement>('[data-id]')?.dataset.id : undefined;

/** Where each line's top is in the window, drawn or not. */
export function placesOf(lines: readonly Line[]): Map<string, number> {
  const { top } = body.getBoundingClientRect();
  return new Map(lines.map(({ row }, index) => [row.id, top + index * ROW_HEIGHT]));
}

/** Whether at least half of that line shows below the header. */
export function isInSight(index: number): boolean {
  const middle = (index + 0.5) * ROW_HEIGHT - grid.scrollTop;
  return middle >= 0 && middle <= grid.clientHeight - ROW_HEIGHT;
}

export function scrollToRow(index: number): void {
  const top = index * ROW_HEIGHT;
  grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top + 2 * ROW_HEIGHT - grid.clientHeight));
}

export function drawRows(lines: readonly Line[], selection: Selection, isGrouped: boolean, period: Period): void {
  body.style.height = `${lines.length * ROW_HEIGHT}px`;
  const first = Math.floor(grid.scrollTop / ROW_HEIGHT) - SPARE_ROWS;
  const last = first + rowsPerPage() + 2 * SPARE_ROWS;
  // A screen reader needs the cursor's row wherever it is.
  const wanted = [...lines.entries()].filter(
    ([index, { row }]) => (index >= first && index <= last) || row.id === selection.cursor,
  );
  const ids = new Set(wanted.map(([, { row }]) => row.id));
  for (const [id, { node }] of drawn) {
    if (ids.has(id)) continue;
    node.remove();
    drawn.delete(id);
  }

  for (const [place, [index, line]] of wanted.entries()) {
    const { row, group, isExpanded } = line;
    const known = drawn.get(row.id);
    const node = known?.node ?? emptyRow(row.id);
    if (known?.row !== row) fill(node, line, period);
    drawn.set(row.id, { node, row });
    node.style.top = `${index * ROW_HEIGHT}px`;
    node.classList.toggle('cursor', row.id === selection.cursor);
    setAttributes(node, {
      'aria-rowindex': index + 2,
      'aria-level': isGrouped && row !== group ? 2 : 1,
      'aria-expanded': isExpanded,
      'aria-selected': selection.ids.has(row.id),
    });
    if (body.children[place] !== node) body.insertBefore(node, body.children[place] ?? null);
  }
  setAttributes(grid, {
    'aria-rowcount': lines.length + 1,
    'aria-activedescendant': drawn.get(selection.cursor ?? '')?.node.id,
    'data-grouped': isGrouped,
  });
}

function emptyRow(id: string): HTMLElement {
  const cells = [...COLUMNS.map(({ key }) => key), 'chart'].map((key) =>
    element('div', { role: 'gridcell', class: key }),
  );
  return element('div', { role: 'row', id: `row-${serial++}`, 'data-id': id }, ...cells);
}

function fill(node: HTMLElement, { row, group }: Line, period: Period): void {
  const spoken = COLUMNS.flatMap(({ key, title }, index) => {
    const { text, title: whole = text } = row.cells[key] ?? {};
    const cell = node.children[index];
    if (cell) setText(setAttributes(cell, { title: whole }), text ?? '');
    return text === undefined ? [] : key === 'name' ? text : `${title} ${text}`;
  });
  setAttributes(node, { 'aria-label': spoken.join(', '), 'data-tone': row.tone });
  node.classList.toggle('group', row === group);
  if (row === group) node.lastElementChild?.replaceChildren(chart(group.trend, period));
}
