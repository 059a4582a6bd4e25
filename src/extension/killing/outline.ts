// A plan's trees in the few lines that a dialog has room for.
import { formatPorts, type PlannedProcess, type PlannedTree } from '../../api/presenting';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { atMost, dotted, memoryOf } from '../ui/words';

const MAX_LINES = 12;
/** A dialog folds ordinary spaces. */
const INDENT = '\u2003';

export const processesIn = (trees: readonly PlannedTree[]): string =>
  count(trees.flatMap(({ members }) => members).length, 'process', 'processes');

/** "vite (PID 7)", "2 × vite (PID 7, 9)". */
export const copiesOf = (members: readonly { pid: number; name: string }[]): string[] =>
  [...groupBy(members, ({ name }) => name)].map(([name, group]) => {
    const pids = group.map(({ pid }) => String(pid));
    return `${group.length > 1 ? `${group.length} × ` : ''}${name} (PID ${atMost(pids, 4).join(', ')})`;
  });

/** A line for each job, with its copies and any `note`, and below it what its program runs. */
export function outlineOf(trees: readonly PlannedTree[], noteOn: (tree: PlannedTree) => string = () => ''): string[] {
  const jobs = [...groupBy(trees, (tree) => `${tree.job.name}\n${noteOn(tree)}`).values()];
  const room = Math.max(1, Math.floor(MAX_LINES / jobs.length) - 1);
  const blocks = jobs.map((copies) => {
    const hasMore = copies.some(({ members }) => members.length > 1);
    const [name] = copiesOf(copies.map(({ job }) => job));
    const title = dotted(
      name,
      hasMore && processesIn(copies),
      memoryOf(copies),
      portsAmong(copies.flatMap(({ members }) => members)),
    );
    const note = noteOn(copies[0]);
    return [`• ${title}${note && `. ${note}.`}`, ...atMost(branchesOf(copies), room).map((line) => INDENT + line)];
  });
  return atMost(
    blocks.map((block) => block.join('\n')),
    MAX_LINES,
  );
}

const portsAmong = (processes: readonly PlannedProcess[]): string =>
  formatPorts([...new Set(processes.flatMap(({ listens = [] }) => listens))], 3);

interface Branch {
  depth: number;
  processes: PlannedProcess[];
  below: Map<string, Branch>;
}

/** Namesakes below one program share a line, and a wrapper gives way to what it runs. */
function branchesOf(trees: readonly PlannedTree[]): string[] {
  const top: Branch = { depth: -1, processes: [], below: new Map() };
  for (const { job, members } of trees) {
    const parents: Branch[] = [];
    members.forEach((member, index) => {
      const parent = parents[member.depth - 1] ?? top;
      const runsMore = (members[index + 1]?.depth ?? 0) > member.depth;
      if (member.pid === job.pid || (member.isWrapper && runsMore) || parent.depth >= MAX_LINES) {
        parents[member.depth] = parent;
        return;
      }
      const branch: Branch = parent.below.get(member.name) ?? {
        depth: parent.depth + 1,
        processes: [],
        below: new Map(),
      };
      parent.below.set(member.name, branch);
      branch.processes.push(member);
      parents[member.depth] = branch;
    });
  }
  const linesOf = ({ below }: Branch): string[] =>
    [...below.values()].flatMap((branch) => [
      `${INDENT.repeat(branch.depth)}└ ${dotted(...copiesOf(branch.processes), memoryOf(branch.processes), portsAmong(branch.processes))}`,
      ...linesOf(branch),
    ]);
  return linesOf(top);
}
