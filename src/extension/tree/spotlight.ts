// Finds the rows that a command unfolds the tree to.
import type { Node } from './node';

const MAX_REVEALED = 30;

export type Spotlight = { kind: 'largest' } | { kind: 'subagents'; first?: string };

/** For each row the ids from the top level down to it. The first is the one to select. */
export function pathsTo(nodes: readonly Node[], spotlight: Spotlight): string[][] {
  const parents = new Map(nodes.flatMap((node) => node.children.map((child) => [child, node])));
  const pathTo = (node?: Node): string[] => (node ? [...pathTo(parents.get(node)), node.id] : []);
  return (spotlight.kind === 'largest' ? largest(nodes) : subagents(nodes, spotlight.first)).map(pathTo);
}

const bytesOf = ({ programBytes = 0 }: Node): number => programBytes;

const largest = (nodes: readonly Node[]): Node[] =>
  nodes
    .filter((node) => bytesOf(node) > 0)
    .sort((a, b) => bytesOf(b) - bytesOf(a))
    .slice(0, 1);

/** The one that was asked for, in whatever state, and those that have work left. */
function subagents(nodes: readonly Node[], first: string | undefined): Node[] {
  const all = nodes.filter(({ actions }) => actions.includes('openTranscript'));
  const asked = all.filter((node) => node.subject().subagent?.id === first);
  return [...new Set([...asked, ...all.filter(({ actions }) => actions.includes('stopSubagent'))])].slice(
    0,
    MAX_REVEALED,
  );
}
