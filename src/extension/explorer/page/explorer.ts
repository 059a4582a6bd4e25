// The page's state, and the one function that draws it.
import { count } from '../../../text/format';
import type { Action, Chosen, Group, NamedTrend, Table } from '../table';
import { actionsFor } from './actions';
import { createAim } from './aim';
import { arrange, DEFAULT_ARRANGEMENT, type Arrangement, type Line } from './arrange';
import { periodOf } from './chart';
import { byId, setText } from './dom';
import { createFooter } from './footer';
import { createHead } from './head';
import { host } from './host';
import { drawRows, grid, isInSight, placesOf, scrollToRow } from './rows';
import { keepShown, select, type Gesture, type Selection } from './selection';

const NOTHING = 'No sessions and no orphans. Whatever an AI coding session runs or leaves running will show up here.';

export type Explorer = ReturnType<typeof createExplorer>;

export function createExplorer() {
  const saved = host.getState();
  let arrangement = saved?.arrangement ?? DEFAULT_ARRANGEMENT;
  let selection: Selection = { ids: new Set(saved?.selected), cursor: saved?.cursor };
  let table: Table | undefined;
  let lines: Line[] = [];
  let period = periodOf([], 0);
  /** Where the cursor last was, so that the arrow keys go on from there when its row has gone. */
  let place = 0;
  /** The row whose details show, which follows the cursor a moment later. */
  let described: string | undefined;
  /** The row that was last chosen, unless a scan had moved it there while the person was aiming. */
  let aimedAt: string | undefined;
  const aim = createAim();

  const footer = createFooter(act);
  const drawHead = createHead((sortBy, isAmount) =>
    rearrange({ sortBy, isDescending: sortBy === arrangement.sortBy ? !arrangement.isDescending : isAmount }),
  );
  const order = () => lines.map(({ row }) => row.id);
  const selectedRows = () => lines.flatMap(({ row }) => (selection.ids.has(row.id) ? row : []));
  const cursorLine = () => lines.find(({ row }) => row.id === selection.cursor);

  /** After Ctrl+Down, for one, the details show another row than the selected one. */
  function chosen(): Chosen {
    const ids = [...selection.ids];
    const isOneRow = ids.length === 1 && [selection.cursor, described, aimedAt].every((id) => id === ids[0]);
    return { ids, isInPlainSight: isOneRow && isInSight(place) };
  }

  function act(action: Action): void {
    if (actionsFor(selectedRows()).includes(action)) host.postMessage({ type: 'act', action, chosen: chosen() });
  }

  function drawTable(): void {
    if (!table) return;
    const groups = 'error' in table ? [] : table.groups;
    const arranged = arrange(groups, arrangement);
    lines = arranged.lines;
    const nothing = groups.length > 0 ? 'Nothing matches the filter.' : NOTHING;
    setText(byId('empty', HTMLElement), lines.length > 0 || 'error' in table ? '' : nothing);
    setText(byId('count', HTMLElement), 'error' in table ? '' : describeCount(groups, arranged.matching));
    setText(byId('problem', HTMLElement), 'error' in table ? `Scan failed: ${table.error}` : table.warnings.join(' '));
    drawHead(arrangement, period);
    setSelection(keepShown(selection, order()));
  }

  function setSelection(next: Selection): void {
    selection = next;
    const line = cursorLine();
    if (line) place = lines.indexOf(line);
    if (line) host.postMessage({ type: 'details', id: line.row.id });
    else showDetails(undefined);
    // A button that hides would take the focus with it.
    const focused = document.activeElement;
    footer.drawActions(selectedRows(), selection.cursor);
    if (focused instanceof HTMLButtonElement && focused.hidden) grid.focus();
    drawViewport();
  }

  function drawViewport(): void {
    if (!table) return;
    drawRows(lines, selection, arrangement.isGrouped, period);
    host.setState({ arrangement, selected: [...selection.ids], cursor: selection.cursor, scrollTop: grid.scrollTop });
  }

  /** Another filter or order starts from the top. */
  function rearrange(change: Partial<Arrangement>): void {
    arrangement = { ...arrangement, ...change };
    grid.scrollTop = place = 0;
    drawTable();
  }

  function showDetails(id: string | undefined, text?: string, trend?: NamedTrend): void {
    if (id !== selection.cursor) return;
    described = id;
    footer.drawDetails(text);
    footer.drawTrend(trend, period);
  }

  function choose(id: string, gesture: Gesture, by: 'key' | 'pointer' = 'key'): void {
    aimedAt = aim.hasMoved(id, by) ? undefined : id;
    setSelection(select(selection, order(), id, gesture));
    scrollToRow(place);
  }

  return {
    act,
    choose,
    chosen,
    cursorLine,
    drawViewport,
    rearrange,
    selectedRows,
    showDetails,
    arrangement: () => arrangement,
    hasCursor: () => selection.cursor !== undefined,
    selectAll: (isOn: boolean) => setSelection({ ...selection, ids: new Set(isOn ? order() : []) }),

    /** With no cursor, a single step lands where it last was. */
    step(rows: number, gesture: Gesture): void {
      const index = cursorLine() || Math.abs(rows) > 1 ? place + rows : place;
      const line = lines[Math.max(0, Math.min(lines.length - 1, index))];
      if (line) choose(line.row.id, gesture);
    },
    fold({ id }: Group, isFolded: boolean): void {
      const others = arrangement.folded.filter((other) => other !== id);
      arrangement = { ...arrangement, folded: isFolded ? [...others, id] : others };
      drawTable();
    },
    showTable(next: Table): void {
      const isFirst = !table;
      const before = placesOf(lines);
      table = next;
      if (!('error' in next)) {
        period = periodOf(
          next.groups.map(({ trend }) => trend),
          next.at,
        );
      }
      drawTable();
      if (isFirst) grid.scrollTop = saved?.scrollTop ?? 0;
      else aim.notePlaces(before, placesOf(lines));
    },
  };
}

function describeCount(groups: readonly Group[], matching: number): string {
  const total = groups.reduce((sum, { processes }) => sum + processes.length, 0);
  return `${matching < total ? `${matching} of ` : ''}${count(total, 'process', 'processes')}`;
}
