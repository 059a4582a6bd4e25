// Which rows show, and in what order.
import type { Column, Group, Row } from '../table';

export interface Arrangement {
  filter: string;
  sortBy: Column;
  isDescending: boolean;
  isGrouped: boolean;
  /** The ids of the groups whose processes are hidden. */
  folded: string[];
}

export interface Line {
  row: Row;
  /** The row itself, where it is a group's. */
  group: Group;
  /** Only for a group's row that has processes to show. */
  isExpanded?: boolean;
}

export const DEFAULT_ARRANGEMENT: Arrangement = {
  filter: '',
  sortBy: 'memory',
  isDescending: true,
  isGrouped: true,
  folded: [],
};

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

/** `matching` counts the processes that pass the filter, folded or not. */
export function arrange(groups: readonly Group[], arrangement: Arrangement): { lines: Line[]; matching: number } {
  const matches = matcherFor(arrangement.filter);
  const compare = comparerFor(arrangement);
  const sorted = (lines: Line[]) => lines.sort((a, b) => compare(a.row, b.row));
  const found = groups
    .map((group) => ({ group, below: group.processes.filter(matches).map((row) => ({ row, group })) }))
    .filter(({ group, below }) => below.length > 0 || matches(group));
  const processes = found.flatMap(({ below }) => below);
  if (!arrangement.isGrouped) return { lines: sorted(processes), matching: processes.length };

  const lines = found
    .sort((a, b) => compare(a.group, b.group))
    .flatMap(({ group, below }): Line[] => {
      const isExpanded = below.length > 0 ? !arrangement.folded.includes(group.id) : undefined;
      return [{ row: group, group, isExpanded }, ...(isExpanded ? sorted(below) : [])];
    });
  return { lines, matching: processes.length };
}

const normal = (text: string): string => text.toLowerCase().replaceAll('\\', '/');

/** Every word must match. A port matches whole, so that `:80` does not select what holds 8080. */
function matcherFor(filter: string): (row: Row) => boolean {
  const words = normal(filter).match(/\S+/g) ?? [];
  if (words.length === 0) return () => true;
  return ({ cells: { name, pid, session, verdict }, ports, keywords }) => {
    const text = normal([name?.text, session?.text, verdict?.text, keywords].join('\n'));
    return words.every((word) => {
      if (/^:\d*$/.test(word)) return ports.some((port) => word === ':' || word === `:${port}`);
      // A home folder is not written as ~ here, but what follows it is.
      return text.includes(word.replace(/^~(?=\/)/, '')) || word === pid?.text || ports.includes(Number(word));
    });
  };
}

/** Empty cells come last in either direction, and equal ones keep one order from scan to scan. */
function comparerFor({ sortBy, isDescending }: Arrangement): (a: Row, b: Row) => number {
  function compareCells({ cells: { [sortBy]: a } }: Row, { cells: { [sortBy]: b } }: Row): number {
    if (!a || !b) return Number(!a) - Number(!b);
    const order = a.value !== undefined && b.value !== undefined ? a.value - b.value : collator.compare(a.text, b.text);
    return isDescending ? -order : order;
  }
  return (a, b) =>
    compareCells(a, b) || (a.cells.pid?.value ?? 0) - (b.cells.pid?.value ?? 0) || (a.id < b.id ? -1 : 1);
}
