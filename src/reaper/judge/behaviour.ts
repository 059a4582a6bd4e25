// Lists a parentless program by what it does, where neither a name nor a session says anything of it.
import { formatListener } from '../../text/format';
import { SYSTEM_PROGRAM } from '../programs/known';
import { unwrap } from '../programs/program';
import { containerImageOf } from '../programs/servers';
import { whyDetached } from './detachment';
import type { Rule } from './rule';
import { isLiveSessionsJob, sessionStateOf } from './standing';
import { hasLostClient, hasTerminal, inputOf, outputOf } from './trees';
import type { Facts, Suspect, Tree } from './types';

const BUSY_PERCENT = 50;

export const cpuOf = ({ members }: Tree): number => members.reduce((sum, info) => sum + (info.cpuPercent ?? 0), 0);

/** On a desktop every terminal emulator is parentless, and so are the `cat`s that a browser's output goes through. */
export const isInUse = ({ root, members }: Tree): boolean =>
  root.hasWindow === true || root.stdin === 'peer-alive' || members.some(hasTerminal);

/** A test run or a build is busy too, so it must have kept that up: for `minAge`, where the system counts CPU time. */
function hasWorkedLong({ table, rules }: Facts, { root, members }: Tree): boolean {
  const usedMs = members.reduce((sum, { cpuMs = Infinity }) => sum + cpuMs, 0);
  const ageMs = table.snapshot.now - root.start;
  return ageMs >= rules.minAge && usedMs >= Math.max((rules.minAge * BUSY_PERCENT) / 100, Math.min(ageMs / 10, 1000));
}

const hasClosedStreams = (tree: Tree): boolean =>
  outputOf(tree) === 'peer-gone' && ['peer-gone', 'null', undefined].includes(inputOf(tree));

/** Nobody waits for it, and nothing shows that it was meant to stay. */
function isStray({ table, rules }: Facts, suspect: Suspect): boolean {
  const { tree, orphaned } = suspect;
  return (
    !!orphaned &&
    !sessionStateOf(suspect) &&
    tree.endable.length === 0 &&
    table.snapshot.now - tree.root.start >= rules.minAge &&
    !isInUse(tree) &&
    outputOf(tree) !== 'peer-alive' &&
    !SYSTEM_PROGRAM.test(table.programOf(tree.lead).invocation.entry) &&
    !tree.members.some(({ attachments }) => attachments?.some(({ kind }) => kind === 'window')) &&
    !whyDetached(table, suspect)
  );
}

/** Whether its activity is worth reading. */
export const mayMisbehave = (facts: Facts, suspect: Suspect): boolean =>
  (hasClosedStreams(suspect.tree) || hasWorkedLong(facts, suspect.tree)) && isStray(facts, suspect);

export const busy: Rule = (facts, suspect) =>
  cpuOf(suspect.tree) >= BUSY_PERCENT &&
  hasWorkedLong(facts, suspect.tree) &&
  (isLiveSessionsJob(facts.table, suspect) || isStray(facts, suspect)) &&
  `It is using ${Math.round(cpuOf(suspect.tree))}% of a core`;

export const unusedListener: Rule = (facts, suspect) => {
  const { members } = suspect.tree;
  const listens = members.flatMap((info) => info.listens ?? []);
  return (
    listens.length > 0 &&
    !members.some(({ clients }) => clients) &&
    hasClosedStreams(suspect.tree) &&
    isStray(facts, suspect) &&
    `It listens on ${listens.map(formatListener).join(', ')} with no client, and nothing reads its output any more`
  );
};

export const unusedContainer: Rule = (facts, suspect) =>
  hasLostClient(suspect.tree) &&
  containerImageOf(unwrap(facts.table.programOf(suspect.tree.lead)).invocation) !== undefined &&
  isStray(facts, suspect) &&
  'It keeps a container running that nothing talks to any more';
