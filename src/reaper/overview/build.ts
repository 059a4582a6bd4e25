// Puts every job and subagent of a report in its group.
import { groupBy } from '../../text/group';
import type { Target } from '../kill/target';
import type { Finding, ProcessView, ProtectRule, Report, ResumableSession, SessionView } from '../report';
import { spentBy } from '../subagents/render';
import type { SessionSpending, SubagentView } from '../subagents/types';
import { figuresOf, sumOf, totalsOf } from './figures';
import { heldEntry, isListed } from './held';
import { idOf, jobEntries, listedJobs, withCopiesGrouped, type StatusOf } from './jobs';
import { addFolders } from './namesakes';
import { ownerStatus, protectedStatus, runningStatus } from './status';
import { bySubagent, subagentEntries, subagentsAmong } from './subagents';
import type { Action, Entry, Group, HeldEntry, JobEntry, Overview, RuleEntry } from './types';

/** A scan's report. A sweep's has only findings. */
export type Source = Pick<Report, 'findings'> &
  Partial<Pick<Report, 'sessions' | 'hosts' | 'containers' | 'tmux' | 'pm2' | 'parked' | 'protected'>>;

export interface OverviewOptions {
  subagents?: readonly SubagentView[];
  spending?: readonly SessionSpending[];
  /** The `SessionView.key` of the editor window that asks. */
  windowKey?: string;
}

/** A group before its jobs have their final labels, and are counted and arranged. */
interface Draft extends Partial<Group> {
  kind: Group['kind'];
  id: string;
  label: string;
  reasons: string[];
  listed: JobEntry[];
  /** Its other jobs, wherever they are among the `entries`. */
  others: JobEntry[];
  entries: Entry[];
}

export function buildOverview(
  source: Source,
  { subagents = [], spending = [], windowKey }: OverviewOptions = {},
): Overview {
  const { hosts = [], protected: rules = [] } = source;
  const sessions = [...(source.sessions ?? []), ...hosts];
  const keys = new Set<string | undefined>(sessions.map(({ key }) => key));
  const findingsOf = groupBy(source.findings, ({ session }) => (keys.has(session) ? session : undefined));
  const subagentsOf = groupBy(subagents, ({ session }) => (keys.has(session) ? session : undefined));
  const held = [source.containers, source.tmux, source.pm2].flatMap((views = []) => views.map(heldEntry));
  const heldOf = groupBy(held, (entry) =>
    keys.has(entry.held.session) ? entry.held.session : entry.standing === 'protected' ? null : undefined,
  );
  const ruleOf = new Map(rules.flatMap(({ rule, processes }) => processes.map((each) => [idOf(each), rule])));

  const isNews = ({ key, kind, state, processes }: SessionView): boolean =>
    (state === 'live' && kind !== 'window') ||
    processes.length > 0 ||
    findingsOf.has(key) ||
    heldOf.has(key) ||
    subagents.some((each) => each.session === key && each.state === 'running');

  const drafts = sessions.filter(isNews).map((session) =>
    sessionDraft(session, {
      findings: findingsOf.get(session.key) ?? [],
      subagents: subagentsOf.get(session.key) ?? [],
      spending: spending.find((each) => each.session === session.key),
      held: heldOf.get(session.key) ?? [],
      isThisWindow: session.key === windowKey,
      ruleOf,
    }),
  );
  const strays = findingsOf.get(undefined) ?? [];
  // A past session that left no job has no group, and its subagents are history.
  const straySubagents = subagentsOf.get(undefined)?.filter(({ sessionState }) => sessionState === 'live') ?? [];
  const strayHeld = heldOf.get(undefined) ?? [];
  if (strays.length + straySubagents.length + strayHeld.length > 0) {
    drafts.push({ ...noSessionDraft(strays, straySubagents), held: strayHeld });
  }
  drafts.push(...(source.parked ?? []).map(parkedDraft));
  if (rules.length > 0) {
    const unspent = rules.filter(
      ({ rule, processes }) => processes.length > 0 || !held.some((entry) => entry.held.rule === rule),
    );
    drafts.push({ ...protectedDraft(unspent, drafts), held: heldOf.get(null) });
  }

  addFolders(drafts.flatMap(({ listed, others }) => [...listed, ...others]));
  const groups = drafts.map(groupOf);
  const listed = drafts.flatMap((draft) => draft.listed);
  const live = groups.filter(({ isLiveAgent }) => isLiveAgent);
  const hostGroups = groups.filter(({ session }) => session?.isHost);
  return {
    groups,
    listed,
    listedHeld: held.filter(isListed),
    totals: totalsOf([...listed, ...held]),
    live: { sessions: live.length, ...sumOf(live.length > 0 ? [...live, ...hostGroups] : []) },
    runningSubagents: groups.flatMap((group) => group.runningSubagents),
  };
}

function groupOf({ listed, others, held = [], entries, actions = [], ...draft }: Draft): Group {
  const orphans = listed
    .filter(({ isOrphan, standing }) => isOrphan && standing !== 'kept')
    .flatMap(({ targets }) => targets);
  return {
    targets: [],
    isThisWindow: false,
    isLiveAgent: false,
    ...draft,
    figures: sumOf([...(draft.figures ? [{ figures: draft.figures }] : listed), ...held]),
    held,
    actions: [...actions, ...(orphans.length > 0 ? (['killSessionOrphans'] as const) : []), 'copyDetails'],
    children: [...withCopiesGrouped(listed), ...held, ...entries],
    jobs: [...listed, ...others],
    listed,
    orphans,
    runningSubagents: subagentsAmong(entries).filter(({ standing }) => standing === 'running'),
    totals: totalsOf([...listed, ...held]),
  };
}

interface Belongings {
  findings: readonly Finding[];
  subagents: readonly SubagentView[];
  held: HeldEntry[];
  spending?: SessionSpending;
  isThisWindow: boolean;
  /** The `protect` rule that spares a process, by the process's id. */
  ruleOf: ReadonlyMap<string, string>;
}

function sessionDraft(
  session: SessionView,
  { findings, subagents, held, spending, isThisWindow, ruleOf }: Belongings,
): Draft {
  const { key, kind, name, state, owner, ownerProcess } = session;
  const isLiveAgent = state === 'live' && kind !== 'window' && !session.isHost;
  // Of a conversation that has no process of its own, End Session ends the jobs.
  const endable: Action[] = session.processes.length > 0 ? ['endSession'] : [];
  const actions: Action[] = !isLiveAgent ? [] : owner ? ['showTerminal', 'endSession'] : endable;
  if (session.canResume && (state !== 'live' || owner)) actions.push(state === 'live' ? 'park' : 'resume');
  const targets: Target[] = actions.includes('endSession') ? [{ kind: 'session', id: key }] : [];

  const running = runningStatus({
    name: `the ${kind === 'window' ? 'editor window ' : session.isHost ? '' : 'session '}${name}`,
    mayShowTerminal: kind === 'window' ? isThisWindow : !session.isHost,
  });
  const statusOf: StatusOf = (process) => {
    const rule = ruleOf.get(idOf(process));
    return rule === undefined ? running : protectedStatus(rule);
  };
  const started = new Map(
    [...bySubagent(session.processes, subagents)].map(([id, processes]) => [id, jobEntries(processes, statusOf)]),
  );
  const own = ownerProcess ? ownerJobs(session, ownerProcess, actions, targets) : [];
  const listed = findings.flatMap(listedJobs);
  return {
    kind: 'session',
    id: key,
    label: isThisWindow ? 'This window' : name,
    session,
    isThisWindow,
    isLiveAgent,
    spent: { own: spending, subagents: subagents.length > 0 ? spentBy(subagents) : undefined },
    standing: state === 'live' ? 'running' : undefined,
    reasons: session.isHost ? ['It serves several conversations, and holds what they share'] : [],
    // The session's own sums include the launchers above its owner, and what is too much to list.
    figures: { ...figuresOf([session]), ageMs: ownerProcess?.ageMs ?? sumOf(listed).ageMs },
    actions,
    targets,
    listed,
    held,
    others: [...own, ...[...started.values()].flat()],
    entries: [...(started.get(undefined) ?? []), ...own, ...subagentEntries(subagents, started)],
  };
}

/** The agent itself, so that a session's jobs add up to its total. Ending it is ending the session. */
function ownerJobs({ kind }: SessionView, owner: ProcessView, actions: Action[], targets: Target[]): JobEntry[] {
  const name = kind === 'window' ? 'Extension host' : owner.name;
  return jobEntries([{ ...owner, name }], () => ownerStatus(actions)).map((job) => ({
    ...job,
    targets,
    processes: job.processes.map((process) => ({ ...process, targets })),
  }));
}

const parkedDraft = (parked: ResumableSession): Draft => ({
  kind: 'parked',
  id: `parked/${parked.key}`,
  label: parked.name,
  parked,
  reasons: [],
  actions: ['resume', 'dismiss'],
  listed: [],
  others: [],
  entries: [],
});

const noSessionDraft = (findings: readonly Finding[], subagents: readonly SubagentView[]): Draft => ({
  kind: 'no-session',
  id: 'no-session',
  label: 'No known session',
  reasons: ['Nothing says which session started these'],
  listed: findings.flatMap(listedJobs),
  others: [],
  entries: subagentEntries(subagents, new Map()),
});

function protectedDraft(rules: readonly ProtectRule[], drafts: readonly Draft[]): Draft {
  const others = rules.flatMap(({ rule, processes }) => jobEntries(processes, () => protectedStatus(rule)));
  const processesOf = (jobs: readonly JobEntry[]) => jobs.flatMap(({ processes }) => processes);
  const shown = new Set(processesOf(drafts.flatMap((draft) => [...draft.listed, ...draft.others])).map(({ id }) => id));
  for (const process of processesOf(others)) process.isRepeat = shown.has(process.id);
  const idle = new Set(rules.filter(({ processes }) => processes.length === 0).map(({ rule }) => rule));
  return {
    kind: 'protected',
    id: 'protected',
    label: 'Protected',
    standing: 'protected',
    reasons: ['What the "protect" rules spare. No sweep or Kill touches it'],
    figures: sumOf(processesOf(others).filter(({ isRepeat }) => !isRepeat)),
    listed: [],
    others,
    entries: [...others, ...[...idle].map(ruleEntry)],
  };
}

const ruleEntry = (rule: string): RuleEntry => ({
  kind: 'rule',
  id: `rule/${rule}`,
  label: rule,
  rule,
  figures: figuresOf([]),
  reasons: ['Nothing that runs now is spared by this rule'],
  actions: ['unprotect'],
  targets: [],
  children: [],
});
