// What a session left whose process is dead, however that came about.
import { agentOf } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { formatDuration } from '../../text/format';
import { agentRunBy } from '../programs/agents';
import { SHELL } from '../programs/invocation';
import { isFilter, isLonePipeline, isSearch, testBinaryOf } from '../programs/reporters';
import { isRunByShell } from './detachment';
import { markerTiesOf } from './markers';
import { possibleHeirsOf } from './resumption';
import type { Rule } from './rule';
import { mayHaveStarted } from './standing';
import { identityKey, mayPrecede, type Table } from './table';
import { isWrapper, leavesOf } from './trees';
import type { Facts, Session, Suspect } from './types';

/** Any marker that cannot be placed may be of a session further in, so all of those must be dead too. */
export function isLeftover(facts: Facts, suspect: Suspect): boolean {
  const { tree, tie, orphaned } = suspect;
  if (!orphaned || !tie || !mayHaveStarted(suspect) || !isDead(facts.table, tie.session, tree.root)) return false;
  return tree.chain
    .flatMap((info) => markerTiesOf(facts, info))
    .filter(({ session }) => !session.owner && session.kind !== 'window' && session.kind !== tie.session.kind)
    .every(({ session }) => agentOf(session.kind)?.isGeneric === true || isDead(facts.table, session, tree.root));
}

/** One kept member spares its whole tree. */
export const isKept = ({ leftovers }: Facts, members: readonly ProcessInfo[]): boolean =>
  members.some((info) => leftovers?.get(identityKey(info))?.isKept);

function isDead(
  table: Table,
  { kind, state, owner, hasDeadPid, isOutOfSight, isHeld }: Session,
  job: ProcessInfo,
): boolean {
  if (kind === 'window' || state === 'live' || isOutOfSight || isHeld) return false;
  if (owner) return !table.find(owner);
  const agent = agentOf(kind);
  if (hasDeadPid ?? state !== 'unknown') return true;
  if (!agent || agent.isGeneric) return false;
  // A marker that names no PID may be that of any older process of its agent or editor.
  const mayBeHost = (info: ProcessInfo): boolean => {
    const { invocation } = table.programOf(info);
    return agentRunBy(invocation) === agent || agent.hosts?.test(invocation.entry) === true;
  };
  return table.own((info) => info !== job && mayPrecede(info, job) && mayBeHost(info)).length === 0;
}

export const abandonedSearch: Rule = (facts, suspect) =>
  suspect.tie &&
  isReadOnlySearch(facts.table, suspect) &&
  isLeftover(facts, suspect) &&
  'It is a search that only reads, and the session that waited for it is gone';

function isReadOnlySearch(table: Table, suspect: Suspect): boolean {
  const { tree, tie } = suspect;
  const programs = leavesOf(table, tree.root).map((info) => table.programOf(info).invocation);
  if (!programs.some(isSearch) || !programs.every((each) => isSearch(each) || isFilter(each))) return false;
  const agent = tie && agentOf(tie.session.kind);
  const runsNothingElse = (info: ProcessInfo): boolean => {
    const { stem, args } = table.programOf(info).invocation;
    if (!isWrapper(table, info)) return table.childrenOf(info).length === 0;
    const written = agent?.toolShell?.test(info.command) ? agent.toolCommand?.exec(info.command)?.[0] : undefined;
    return !(SHELL.test(stem) || /^(?:cmd|powershell|pwsh)$/i.test(stem)) || isLonePipeline(written ?? args.join(' '));
  };
  return tree.chain.every((info) => runsNothingElse(info) && reportsOnlyToAgent(suspect, info));
}

/** A task's output file is the agent's own. Any other file, a terminal or a live reader may be someone else's. */
const reportsOnlyToAgent = ({ tree, tie }: Suspect, info: ProcessInfo): boolean =>
  info.stdout === 'file'
    ? (tie && agentOf(tie.session.kind))?.markerOf(info)?.taskId !== undefined
    : info.stdout !== 'terminal' && (info.stdout !== 'peer-alive' || info !== tree.root);

/** One that a shell started by its path has no runner that could be missing. */
export const abandonedTest: Rule = (facts, suspect) => {
  const { root } = suspect.tree;
  const runner = suspect.tie && testBinaryOf(facts.table.programOf(root).invocation);
  return (
    runner &&
    !isRunByShell(facts.table, root) &&
    reportsOnlyToAgent(suspect, root) &&
    isLeftover(facts, suspect) &&
    `It is a test binary of "${runner}", and that runner and its session are gone`
  );
};

export const folderDeleted: Rule = (facts, suspect) =>
  suspect.tree.chain.every(({ isFolderDeleted }) => isFolderDeleted) &&
  isLeftover(facts, suspect) &&
  'Its working folder has been deleted, and the session that started it is gone';

/** When `reapLeftoversAfter` runs out for it, on the snapshot's clock. */
export function expiryOf(facts: Facts, suspect: Suspect): number | undefined {
  const { table, rules, leftovers } = facts;
  const { tree, tie } = suspect;
  if (rules.reapLeftoversAfter === undefined || !isLeftover(facts, suspect)) return undefined;
  // pi, for one, never says which conversation it has, so any that runs in this folder may have resumed the job's.
  if (possibleHeirsOf(facts, suspect).some(({ ids }) => ids.length === 0)) return undefined;
  const { endedAt = NaN, deadSince = Infinity } = tie?.session ?? {};
  // After a resumption, the note may be about the conversation's earlier end.
  const note = tie?.starter ? undefined : leftovers?.get(identityKey(tree.root));
  const noticed = note?.since ?? table.snapshot.now;
  // A process that holds several conversations goes on after the end of one.
  return Math.min(noticed, deadSince, endedAt >= tree.root.start ? endedAt : Infinity) + rules.reapLeftoversAfter;
}

export const leftoverExpired: Rule = (facts, suspect) =>
  (facts.now ?? facts.table.snapshot.now) >= (expiryOf(facts, suspect) ?? Infinity) &&
  `Its session has been over for ${formatDuration(facts.rules.reapLeftoversAfter ?? 0)}, which is your "reapLeftoversAfter"`;
