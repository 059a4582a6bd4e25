// How a suspect stands to its session.
import type { AgentMode } from '../../agents/hook-types';
import { labelOf } from '../../agents/index';
import { unwrap } from '../programs/program';
import { sessionNameOf } from '../sessions/name';
import { isServerProcess } from './endable';
import type { Table } from './table';
import { hasLostClient, hasTerminal, inputOf } from './trees';
import type { Session, Suspect, Tie, Tree } from './types';

const ENDINGS = {
  live: 'is still running',
  ended: 'has ended',
  crashed: 'crashed',
  unknown: 'may or may not have ended',
};

/** The state of the agent or `run` session that it is tied to. An editor window's state decides nothing. */
export const sessionStateOf = ({ tie }: Suspect) => (tie?.session.kind === 'window' ? undefined : tie?.session.state);

/** A session that has crashed has started nothing since. What it only took back was wanted beyond one process's life. */
export const isOfCrashedSession = (suspect: Suspect): boolean =>
  sessionStateOf(suspect) === 'crashed' && mayHaveStarted(suspect) && !suspect.tie?.starter;

export const mayHaveStarted = ({ tree, tie }: Suspect): boolean =>
  tree.root.start <= Math.min(tie?.session.deadSince ?? Infinity, tie?.session.activeUntil ?? Infinity);

/** Everything below `run` is its own to end, terminal and input included. */
export const isOfCrashedRun = (suspect: Suspect): boolean =>
  isOfCrashedSession(suspect) && suspect.tie?.session.kind === 'run';

export function agentModeOf(table: Table, { lead }: Tree): AgentMode | undefined {
  const program = unwrap(table.programOf(lead));
  return program.role === 'agent' ? program.mode : undefined;
}

export const isServerTree = (table: Table, { lead, endable }: Tree): boolean =>
  isServerProcess(table, lead) || endable.some(({ traits }) => traits.needsLostClient);

/** Of an ownerless tree: it is a server, hosted agent or test worker whose client has gone. */
export function isDisconnected(table: Table, tree: Tree): boolean {
  if (table.programOf(tree.root).role === 'worker') return true;
  if (agentModeOf(table, tree) === 'hosted') return inputOf(tree) === 'peer-gone';
  return isServerTree(table, tree) && hasLostClient(tree);
}

export const isAgentInTerminal = (table: Table, tree: Tree): boolean =>
  agentModeOf(table, tree) !== undefined && hasTerminal(tree.lead) && !isDisconnected(table, tree);

/**
 * Tool shells lose their parent routinely, so what a live session started is that session's. A browser or server that
 * nothing is known to hold is still worth a look, as a long session can pile them up.
 */
export function isLiveSessionsJob(table: Table, suspect: Suspect): boolean {
  const { tree, orphaned } = suspect;
  if (!orphaned || sessionStateOf(suspect) !== 'live') return false;
  const isWorthALook =
    isDisconnected(table, tree) ||
    unwrap(table.programOf(tree.lead)).role === 'browser' ||
    (isServerProcess(table, tree.lead) && inputOf(tree) === undefined);
  return tree.endable.length === 0 || !isWorthALook;
}

/** 'the Claude Code session “shop”', or where it has no name 'a Claude Code session'. */
export function describeSession(session: Session): string {
  const [label, name] = [labelOf(session.kind), sessionNameOf(session)];
  return name ? `the ${label} session “${name}”` : `${/^[aeiou]/i.test(label) ? 'an' : 'a'} ${label} session`;
}

const RELATIONS: Partial<Record<Tie['by'], string>> = {
  circumstance: 'probably started by',
  handover: 'handed over to',
  resumption: 'taken back by',
};

export const describeTie = ({ session, by }: Tie): string =>
  `It was ${RELATIONS[by] ?? 'started by'} ${describeSession(session)}, which ${ENDINGS[session.state]}`;
