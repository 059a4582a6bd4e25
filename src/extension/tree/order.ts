// The order of the rows, and the figures that they show. Both hold still while a figure only jitters.
import type { Figures } from '../../api/presenting';
import { describeIdle, dotted, formatCpu, formatMemory, formatSteadyAge, roundMemory } from '../ui/words';
import { flatten, type Node } from './node';

export type SortBy = 'memory' | 'cpu' | 'age' | 'idle' | 'name';

type Settled = Record<Exclude<SortBy, 'name'>, number>;

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** A row keeps its earlier figure until the real one has left it by a tenth (memory) or a quarter (CPU). */
function settle({ memoryBytes, cpuPercent = 0, ageMs = 0 }: Figures, idle = -1, earlier?: Settled): Settled {
  const isNear = (value: number, settled: number, least: number, share: number) =>
    Math.abs(value - settled) <= Math.max(least, settled * share);
  return {
    memory:
      earlier?.memory && isNear(memoryBytes, earlier.memory, 2e6, 0.1) ? earlier.memory : roundMemory(memoryBytes),
    cpu: earlier && isNear(cpuPercent, earlier.cpu, 5, 0.25) ? earlier.cpu : Math.round(cpuPercent),
    age: ageMs,
    idle,
  };
}

/** A narrow view shows only a description's start, so the figure that decides the order goes there. */
function describe({ lead, description, idleMs }: Node, { memory, cpu, age }: Settled, sortBy: SortBy): string {
  const deciding = {
    memory: undefined,
    name: undefined,
    cpu: formatCpu(cpu),
    age: formatSteadyAge(age),
    idle: describeIdle(idleMs),
  }[sortBy];

  const rest = description.split(' · ').filter((part) => part !== deciding);
  return dotted(deciding, lead, memory > 0 && formatMemory(memory), ...rest);
}

/** Sorts each level in place, largest first, and adds the figures to the descriptions. It remembers the last scan. */
export function createOrder() {
  let settled = new Map<string, Settled>();

  return (roots: Node[], sortBy: SortBy = 'memory'): Node[] => {
    const nodes = flatten(roots);
    const before = settled;
    settled = new Map();
    for (const node of nodes) {
      if (!node.figures) continue;
      const figures = settle(node.figures, node.idleMs, before.get(node.id));
      settled.set(node.id, figures);
      node.description = describe(node, figures, sortBy);
    }

    const weight = ({ id }: Node) => (sortBy === 'name' ? 0 : (settled.get(id)?.[sortBy] ?? 0));
    const compare = (a: Node, b: Node) => weight(b) - weight(a) || byName(a.label, b.label) || byName(a.id, b.id);
    for (const level of [roots, ...nodes.map(({ children }) => children)]) {
      const sorted = level.filter(({ figures }) => figures).sort((a, b) => compare(b, a));
      for (const [index, node] of level.entries()) if (node.figures) level[index] = sorted.pop() ?? node;
    }
    return roots;
  };
}
