import type { Explorer } from './explorer';
import { rowsPerPage } from './rows';

/** What a key does in the table, if anything. The keys are those of the editor's own trees. */
export function commandFor(explorer: Explorer, event: KeyboardEvent): (() => void) | undefined {
  if (event.altKey) return undefined;
  const isCommand = event.ctrlKey || event.metaKey;
  const step = (rows: number) => () => explorer.step(rows, event.shiftKey ? 'range' : isCommand ? 'move' : 'only');
  const line = explorer.cursorLine();

  const always: Partial<Record<string, () => void>> = {
    ArrowDown: step(1),
    ArrowUp: step(-1),
    Home: step(-Infinity),
    End: step(Infinity),
    ' ': () => line && explorer.choose(line.row.id, 'toggle'),
  };
  const withCommand: typeof always = {
    a: () => explorer.selectAll(true),
    c: () => explorer.act('copyDetails'),
    // What a Mac has for Delete.
    Backspace: () => explorer.act('kill'),
  };
  const alone: typeof always = {
    PageDown: step(rowsPerPage()),
    PageUp: step(-rowsPerPage()),
    Escape: () => explorer.selectAll(false),
    Delete: () => explorer.act('kill'),
    Enter() {
      if (line?.isExpanded === undefined) explorer.act('explain');
      else explorer.fold(line.group, line.isExpanded);
    },
    ArrowLeft() {
      if (line?.isExpanded) explorer.fold(line.group, true);
      else if (line && explorer.arrangement().isGrouped) explorer.choose(line.group.id, 'only');
    },
    ArrowRight() {
      if (line?.isExpanded) explorer.step(1, 'only');
      else if (line?.isExpanded === false) explorer.fold(line.group, false);
    },
  };
  return always[event.key] ?? (isCommand ? withCommand : alone)[event.key];
}
