// A report as the explorer's table. This runs in the worker.
import type { Identity } from '../../platform/types';
import type { Finding, ProcessView, Report, SessionView, Usage } from '../../reaper/report';
import { portsOf, standingOf, usageOf } from '../../reaper/totals';
import { groupBy } from '../../text/group';
import { describeVerdict, findingDetails, sessionDetails, STATES, treeDetails } from '../ui/details';
import { formatAge } from '../ui/words';
import { ageCell, folderCell, usageCells } from './cells';
import type { Action, Cell, Group, Row } from './table';
import type { Trends } from './trends';

/** What a row stands for, as its actions need it. */
export interface Subject {
  actions: Action[];
  details: string;
  /** A process's row has itself, and a group's its orphans. Each goes with its descendants. */
  targets: Identity[];
  /** The process that a live session runs in. */
  owner?: Identity;
  /** The rule that protects it. */
  rule?: string;
}

export interface Built {
  groups: Group[];
  /** Lazy, since few rows are ever selected. */
  subjects: Map<string, () => Subject>;
}

interface Entry {
  row: Row;
  process?: ProcessView;
  subject: () => Omit<Subject, 'actions'>;
}

/** The most urgent first, which is how the column sorts. */
const VERDICTS = {
  reap: { text: 'abandoned', value: 0, tone: 'urgent' },
  due: { text: 'due', value: 1, tone: 'urgent' },
  review: { text: 'review', value: 2, tone: 'doubtful' },
  owned: { text: 'owned', value: 3, tone: 'plain' },
  protected: { text: 'protected', value: 4, tone: 'plain' },
} satisfies Record<string, Cell & Pick<Row, 'tone'>>;

const NO_SESSION = 'no-session';

const identityOf = ({ pid, start }: Identity): Identity => ({ pid, start });

/** What each group holds now, by its id. */
export function usageByGroup({ sessions, findings }: Report): Map<string, Usage> {
  const usage = new Map<string, Usage>(sessions.map((session) => [session.key, session]));
  const unattributed = findings.filter(({ session = '' }) => !usage.has(session));
  if (unattributed.length > 0) usage.set(NO_SESSION, usageOf(unattributed.flatMap(({ processes }) => processes)));
  return usage;
}

export function buildTable(report: Report, trends: Trends, windowKey?: string): Built {
  const sessions = new Map(report.sessions.map((session) => [session.key, session]));
  const findings = groupBy(report.findings, ({ session = '' }) => (sessions.has(session) ? session : NO_SESSION));
  const rules = new Map(report.protected.flatMap(({ rule, processes }) => processes.map(({ pid }) => [pid, rule])));

  const groups = [...usageByGroup(report)].flatMap(([id, usage]) => {
    const [session, listed = []] = [sessions.get(id), findings.get(id)];
    const below = [
      ...(session ? ownedEntries(session, rules) : []),
      ...listed.flatMap((finding) => findingEntries(finding, session)),
    ];
    // An editor window that runs nothing is no news.
    if (session?.kind === 'window' && below.length === 0) return [];
    const head = session
      ? sessionEntry(session, listed, id === windowKey, Date.parse(report.takenAt))
      : groupEntry(id, 'No known session', usage, listed, 'Nothing says which session started these');
    return { head, below };
  });

  const shown = new Set(groups.flatMap(({ below }) => below.map(({ process }) => process?.pid)));
  const spared = report.protected.flatMap(({ rule, processes }) =>
    processes.flatMap((process) => (shown.has(process.pid) ? [] : protectedEntry(process, rule))),
  );
  if (spared.length > 0) {
    const usage = usageOf(spared.flatMap(({ process }) => process ?? []));
    groups.push({ head: groupEntry('protected', 'Protected', usage, [], 'Your rules spare these'), below: spared });
  }

  return {
    groups: groups.map(({ head: { row }, below }) => ({
      ...row,
      processes: below.map((entry) => entry.row),
      trend: [...(trends.get(row.id) ?? [])],
    })),
    subjects: new Map(
      groups
        .flatMap(({ head, below }) => [head, ...below])
        .map(({ row: { id, actions }, subject }) => [id, () => ({ ...subject(), actions })]),
    ),
  };
}

function groupEntry(id: string, name: string, usage: Usage, findings: readonly Finding[], details: string): Entry {
  const orphans = findings.flatMap(({ ownerless, killable, processes }) =>
    ownerless && killable ? processes.slice(0, 1) : [],
  );
  return {
    row: {
      id,
      cells: { name: { text: name }, ...usageCells(usage) },
      tone: 'plain',
      ports: portsOf(usage.listens),
      keywords: '',
      actions: orphans.length > 0 ? ['copyDetails', 'killSessionOrphans'] : ['copyDetails'],
    },
    subject: () => ({ details, targets: orphans.map(identityOf) }),
  };
}

function sessionEntry(session: SessionView, findings: readonly Finding[], isThisWindow: boolean, now: number): Entry {
  const { key, name, label, state, idleMs, workspace, startedAt } = session;
  const { row, subject } = groupEntry(key, name, session, findings, sessionDetails(session));
  const owner = agentOf(session);
  return {
    row: {
      ...row,
      cells: {
        ...row.cells,
        session: { text: isThisWindow ? 'This window' : label },
        verdict: { text: idleMs === undefined ? STATES[state] : `idle ${formatAge(idleMs)}` },
        age: ageCell(startedAt === undefined ? undefined : now - Date.parse(startedAt)),
        folder: folderCell(workspace),
      },
      tone: state === 'crashed' ? 'urgent' : 'plain',
      keywords: `${workspace ?? ''}/`,
      actions: [...row.actions, ...(owner ? (['showTerminal', 'endSession'] as const) : [])],
    },
    subject: () => ({ ...subject(), owner: owner && identityOf(owner) }),
  };
}

/** A window's owner is the editor's own extension host, which is not the person's to end. */
const agentOf = ({ kind, state, owner }: SessionView) => (kind !== 'window' && state === 'live' ? owner : undefined);

function ownedEntries(session: SessionView, rules: ReadonlyMap<number, string>): Entry[] {
  const notListed = describeVerdict({ verdict: 'none' });
  const entries = session.processes.map((process) => {
    const rule = rules.get(process.pid);
    if (rule !== undefined) return protectedEntry(process, rule, session);
    const details = () => treeDetails(process.name, notListed, ['A live session owns it'], [process]);
    return processEntry(process, 'owned', ['showTerminal', 'protect', 'kill'], details, session);
  });
  const { kind, ownerProcess } = session;
  if (!ownerProcess || (kind === 'window' && entries.length === 0)) return entries;
  const owner = kind === 'window' ? { ...ownerProcess, name: 'Extension host' } : ownerProcess;
  // End Session in place of Kill, so that the question says what is at stake.
  const actions: Action[] = agentOf(session) ? ['showTerminal', 'endSession'] : [];
  const details = () => treeDetails(owner.name, notListed, ['The session runs in it'], [owner]);
  const { subject, ...entry } = processEntry(owner, 'owned', actions, details, session);
  return [{ ...entry, subject: () => ({ ...subject(), owner: identityOf(owner) }) }, ...entries];
}

function findingEntries(finding: Finding, session?: SessionView): Entry[] {
  const actions: Action[] = finding.killable ? ['protect', 'alwaysReap', 'kill'] : [];
  return finding.processes.map((process) => {
    const details = () => findingDetails({ ...finding, name: process.name, processes: [process] });
    return processEntry(process, standingOf(finding), actions, details, session);
  });
}

function protectedEntry(process: ProcessView, rule: string, session?: SessionView): Entry {
  const details = () => treeDetails(process.name, 'Protected: nothing ends it', [`The rule is ${rule}`], [process]);
  const entry = processEntry(process, 'protected', ['unprotect'], details, session);
  return { ...entry, subject: () => ({ ...entry.subject(), rule }) };
}

function processEntry(
  process: ProcessView,
  verdict: keyof typeof VERDICTS,
  actions: Action[],
  details: () => string,
  session?: SessionView,
): Entry {
  const { pid, start, name, command, cwd, ageMs, listens, isWrapper } = process;
  const { tone, ...cell } = VERDICTS[verdict];
  return {
    process,
    row: {
      id: `${pid}-${start}`,
      cells: {
        name: { text: name },
        pid: { text: String(pid), value: pid },
        session: session && { text: session.kind === 'window' ? session.label : session.name },
        verdict: cell,
        ...usageCells(process),
        age: ageCell(ageMs),
        folder: folderCell(cwd),
      },
      tone: tone === 'plain' && isWrapper ? 'quiet' : tone,
      ports: portsOf(listens),
      keywords: `${command}\n${cwd ?? ''}/`,
      actions: ['explain', 'copyDetails', ...actions],
    },
    subject: () => ({ details: details(), targets: [identityOf(process)] }),
  };
}
