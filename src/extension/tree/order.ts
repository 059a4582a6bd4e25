// The order of the rows.
import { formatAge, formatCpu, formatMemory, roundMemory } from '../ui/words';
import { flatten, type Figures, type Node } from './node';

export type SortBy = 'memory' | 'cpu' | 'age' | 'name';

interface Measure {
  of(figures: Figures): number;
  format(value: number): string;
  /** Rows whose figures read the same go by name. */
  round(value: number): number;
  /** How far the figure may wander from the one that gave the row its place. */
  slack(settled: number): number;
}

const MEASURES: Partial<Record<SortBy, Measure>> = {
  memory: {
    of: ({ memoryBytes }) => memoryBytes,
    format: formatMemory,
    round: roundMemory,
    slack: (bytes) => Math.max(2e6, bytes / 10),
  },
  cpu: {
    of: ({ cpuPercent }) => cpuPercent,
    format: formatCpu,
    round: Math.round,
    slack: (percent) => Math.max(5, percent / 4),
  },
  age: { of: ({ ageMs = 0 }) => ageMs, format: formatAge, round: (ms) => ms, slack: () => 0 },
};

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Sorts each level in place, largest first. It remembers earlier scans, so that a figure's jitter moves no row. */
export function createOrder() {
  let settled = new Map<string, number>();

  return (roots: Node[], sortBy: SortBy = 'memory'): Node[] => {
    const measure = MEASURES[sortBy];
    const nodes = flatten(roots);
    const before = settled;
    const keyOf = ({ id }: Node) => `${sortBy} ${id}`;
    settled = new Map();
    for (const node of nodes) {
      if (!measure || !node.figures) continue;
      const [value, earlier] = [measure.of(node.figures), before.get(keyOf(node)) ?? NaN];
      settled.set(keyOf(node), Math.abs(value - earlier) <= measure.slack(earlier) ? earlier : value);
      if (sortBy !== 'memory') node.description = ledBy(measure.format(value), node.description);
    }

    const weight = (node: Node) => measure?.round(settled.get(keyOf(node)) ?? 0) ?? 0;
    const compare = (a: Node, b: Node) => weight(b) - weight(a) || byName(a.label, b.label) || byName(a.id, b.id);
    for (const level of [roots, ...nodes.map(({ children }) => children)]) {
      const sorted = level.filter(({ figures }) => figures).sort((a, b) => compare(b, a));
      for (const [index, node] of level.entries()) if (node.figures) level[index] = sorted.pop() ?? node;
    }
    return roots;
  };
}

/** A narrow view shows only a description's start, so the figure that decides the order goes there. */
const ledBy = (figure: string, description: string): string =>
  [figure, ...description.split(' · ').filter((part) => part !== figure)].join(' · ');
