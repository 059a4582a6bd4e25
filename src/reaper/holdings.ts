// Which running processes each session, and each protect rule, answers for.
import type { ProcessInfo } from '../platform/types';
import { groupBy } from '../text/group';
import type { Examination } from './examine';
import { hostedJobsOf } from './judge/hosting';
import { carrierKindOf } from './judge/ownership';
import { isLiveSessionsJob } from './judge/standing';
import { subtreeOf, type Table } from './judge/table';
import { isWrapper } from './judge/trees';
import type { Facts, Session } from './judge/types';
import { descendantsBySession, ownerProcessOf, whatRunsBelow } from './sessions/members';

/** What is inspected and shown of one session, rule or explained process. The rest still counts in totals. */
export const MAX_SHOWN = 500;

/** The launcher of our hooks, and the script that it or the plugin starts. */
const OWN_HOOK =
  /[\\/]orphan-reaper-hook\b|(?:orphan-reaper|[\\/]runtime[\\/]copies[\\/]).*[\\/]hook(?:-\w+)?\.(?:js|sh)\b/;

export interface Holding {
  /** The owner, and then what only launches it. Empty once it has died, and where it is an editor that the agent runs in. */
  own: ProcessInfo[];
  /** Its descendants, its terminals' and its parentless jobs, apart from findings. */
  processes: ProcessInfo[];
  /** The members of its findings. */
  listed: ProcessInfo[];
}

/** The live sessions, and the others that have findings or that a host still holds. No process is held twice. */
export function holdingsOf({ facts, suspects, verdicts, holders = [] }: Examination): Map<Session, Holding> {
  const { table } = facts;
  const terminalsOf = ({ terminals = [] }: Session): ProcessInfo[] =>
    terminals.flatMap((shell) => table.find(shell) ?? []);
  const below = descendantsBySession(facts, (session) => [...ownerProcessOf(facts, session), ...terminalsOf(session)]);
  for (const { tie, tree } of suspects.filter((suspect) => isLiveSessionsJob(table, suspect))) {
    if (tie) below.set(tie.session, below.get(tie.session)?.concat(tree.members) ?? []);
  }

  for (const { root, session } of hostedJobsOf(facts)) {
    if (!carrierKindOf(table, root)) below.get(session)?.push(root, ...whatRunsBelow(facts)(root));
  }

  const taken = new Set(verdicts.flatMap(({ tree }) => tree.members));
  const take = (processes: readonly ProcessInfo[]) => processes.filter((info) => !taken.has(info) && taken.add(info));
  const findings = groupBy(verdicts, ({ tie }) => tie?.session.key);
  const sessions = new Map(
    [
      ...verdicts.flatMap(({ tie }) => tie?.session ?? []),
      ...below.keys(),
      ...holders,
      ...facts.sessions.filter(({ isHeld }) => isHeld),
    ].map((session) => [session.key, session]),
  );
  const holdings = new Map(
    [...sessions.values()].map((session): [Session, Holding] => {
      const owner =
        session.state === 'live' && session.owner && !session.isShared ? table.find(session.owner) : undefined;
      const listed = findings.get(session.key)?.flatMap(({ tree }) => tree.members) ?? [];
      return [session, { own: take(owner ? [owner] : []), processes: [], listed }];
    }),
  );
  for (const { own } of holdings.values()) if (own[0]) own.push(...take(launchersOf(table, own[0])));
  for (const [session, holding] of [...holdings].sort(([a], [b]) => claimOf(table, a) - claimOf(table, b))) {
    holding.processes = take(withoutOurOwn(table, below.get(session) ?? []));
  }
  // An editor goes on serving every chat that it ever had.
  const isIdle = ({ isShared, isHost, host, isHeld }: Session, { processes, listed }: Holding): boolean =>
    isShared === true && (isHost ?? (host !== undefined && !isHeld)) && processes.length + listed.length === 0;
  return new Map([...holdings].filter(([session, holding]) => holders.includes(session) || !isIdle(session, holding)));
}

/** Gives the session that holds a process, or else the one that holds its nearest ancestor. */
export function holderIn(table: Table, holdings: ReadonlyMap<Session, Holding>) {
  const holders = new Map<ProcessInfo, Session>();
  for (const [session, { own, processes, listed }] of holdings) {
    for (const info of [...listed, ...own, ...processes]) holders.set(info, session);
  }
  return (info: ProcessInfo): Session | undefined =>
    [info, ...table.ancestorsOf(info)].map((link) => holders.get(link)).find(Boolean);
}

/** Who has first claim to a process: a conversation, its host, this window, and then another window on its folder. */
function claimOf(table: Table, { kind, owner, isHost }: Session): number {
  if (kind !== 'window') return isHost ? 1 : 0;
  return owner?.pid === table.snapshot.selfPid ? 2 : 3;
}

/** The wrappers above an agent, and its own launcher, where they run nothing else. */
function launchersOf(table: Table, owner: ProcessInfo): ProcessInfo[] {
  const ancestors = table.ancestorsOf(owner);
  const { role, name } = table.programOf(owner);
  const launches = (info: ProcessInfo): boolean =>
    info.pid > 1 &&
    info.user === owner.user &&
    table.childrenOf(info).length === 1 &&
    (isWrapper(table, info) || (role === 'agent' && table.programOf(info).name === name));
  const end = ancestors.findIndex((info) => !launches(info));
  return end < 0 ? ancestors : ancestors.slice(0, end);
}

/** Without our hooks, what they run, and the shells that this very command runs in. */
function withoutOurOwn(table: Table, processes: readonly ProcessInfo[]): ProcessInfo[] {
  const hooks = new Set<ProcessInfo | undefined>();
  return processes.filter((info) => {
    const text = isWrapper(table, info) ? info.command : table.programOf(info).invocation.entry;
    if (hooks.has(table.parentOf(info)) || OWN_HOOK.test(text)) hooks.add(info);
    return !hooks.has(info) && !(table.isSelf(info) && isWrapper(table, info));
  });
}

/** What each rule matches, with all below it, parents first. A process goes to the rule that matches highest above it. */
export function protectedBy({ table, rules }: Facts, globs: readonly string[]): Map<string, ProcessInfo[]> {
  const spared = new Map(globs.map((glob): [string, ProcessInfo[]] => [glob, []]));
  if (globs.length === 0) return spared;
  const isShown = (info: ProcessInfo): boolean =>
    info.pid > 1 && info.state !== 'zombie' && !table.isSelf(info) && table.programOf(info).role !== 'adopter';
  const globOf = (info: ProcessInfo): string | undefined => rules.protect(info, table.programOf(info));
  const matched = new Set(table.own((info) => isShown(info) && globOf(info)));
  for (const top of matched) {
    if (table.ancestorsOf(top).some((ancestor) => matched.has(ancestor))) continue;
    const members = spared.get(globOf(top) ?? '');
    for (const info of subtreeOf(table, top, isShown)) members?.push(info);
  }
  return spared;
}
