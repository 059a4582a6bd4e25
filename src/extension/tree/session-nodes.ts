import type { Finding, ProcessView, Report, SessionView } from '../../reaper/report';
import type { SubagentView } from '../../reaper/subagents/types';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { sessionDetails, STATES } from '../ui/details';
import { dotted, folderName, formatAge, formatMemory, lines, memoryOf, portsOf } from '../ui/words';
import { figuresOf, type Action, type Icon, type Node } from './node';
import type { SortBy } from './order';
import { findingNodes, jobNodes, OWNED, targetsOf, type StandingOf } from './process-nodes';
import { protectedAs } from './protected-nodes';
import { countsOf } from './status';
import { bySubagent, daemonNodes, subagentNodes } from './subagent-nodes';

export interface Here {
  /** This window's workspace folders. */
  folders: readonly string[];
  /** This window's `SessionView.key`. */
  windowKey?: string;
  sortBy?: SortBy;
}

interface Entry {
  session: SessionView;
  findings: Finding[];
  subagents: SubagentView[];
  isThisWindow: boolean;
  /** One of few enough live sessions for all of them to be unfolded. */
  isFeatured: boolean;
}

const UNATTRIBUTED = 'no-session';
const MAX_FEATURED = 3;
const NEW_FOR_MS = 60_000;
const ICONS = {
  live: { codicon: 'pulse', color: 'charts.green' },
  ended: { codicon: 'circle-large-outline' },
  crashed: { codicon: 'error', color: 'list.errorForeground' },
  unknown: { codicon: 'circle-large-outline' },
  idle: { codicon: 'coffee' },
  window: { codicon: 'window' },
} satisfies Record<string, Icon>;

export const isLiveAgent = ({ kind, state }: SessionView): boolean => state === 'live' && kind !== 'window';

/** The sessions, and the orphans of no known session. An idle window is no news. */
export function sessionNodes(report: Report, subagents: readonly SubagentView[], here: Here, now: number): Node[] {
  const keys = new Set(report.sessions.map(({ key }) => key));
  const findings = groupBy(report.findings, ({ session = '' }) => (keys.has(session) ? session : UNATTRIBUTED));
  const subagentsOf = groupBy(subagents, ({ session }) => session);
  const agents = report.sessions.filter(isLiveAgent);
  const nearby = agents.filter(({ workspace }) => isHere(workspace, here.folders));
  const featured = [agents, nearby].find(({ length }) => length <= MAX_FEATURED) ?? [];
  const rules = new Map(report.protected.flatMap(({ rule, processes }) => processes.map(({ pid }) => [pid, rule])));

  const nodes = report.sessions
    .filter(({ key, kind, processes }) => findings.has(key) || kind !== 'window' || processes.length > 0)
    .map((session) => ({
      session,
      findings: findings.get(session.key) ?? [],
      subagents: subagentsOf.get(session.key) ?? [],
      isThisWindow: session.key === here.windowKey,
      isFeatured: featured.includes(session),
    }))
    .map((entry) => sessionNode(entry, rules, now));
  const unattributed = findings.get(UNATTRIBUTED);
  return [...nodes, ...(unattributed ? [unattributedNode(unattributed)] : []), ...daemonNodes(subagents, now)];
}

function isHere(workspace: string | undefined, folders: readonly string[]): boolean {
  // VS Code gives a Windows drive letter in lower case, and agents in upper.
  const normal = (folder: string) =>
    `${folder.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase())}/`;
  return workspace !== undefined && folders.some((folder) => normal(workspace).startsWith(normal(folder)));
}

function sessionNode(entry: Entry, rules: ReadonlyMap<number, string>, now: number): Node {
  const { session, findings, subagents, isThisWindow } = entry;
  const { key, state, ownerProcess, processes, memoryBytes, cpuPercent } = session;
  const group = groupNode(key, isThisWindow ? 'This window' : session.name, findings);
  const ownedAs: StandingOf = ({ program }) => {
    const rule = rules.get(program.pid);
    if (rule !== undefined) return protectedAs(rule);
    return isThisWindow ? { ...OWNED, actions: [...OWNED.actions, 'showTerminal'] } : OWNED;
  };
  const started = bySubagent(processes, subagents);
  const startedBy = (subagent?: string) => jobNodes(key, started.get(subagent) ?? [], ownedAs);
  const jobs = [...group.children, ...startedBy(), ...(ownerProcess ? ownerNodes(session, ownerProcess) : [])];
  const helpers = subagentNodes(key, subagents, now, startedBy);
  const children = state === 'live' ? [...helpers, ...jobs] : [...jobs, ...helpers];
  const news = newsOf(entry);
  const isNew = now - Date.parse(session.startedAt ?? '') < NEW_FOR_MS;
  const isBusy = subagents.some((subagent) => subagent.state === 'running');
  const own: Action[] = isLiveAgent(session) && session.owner ? ['showTerminal', 'endSession'] : [];
  return {
    ...group,
    // The editor keeps a known row as it was folded, and one that was empty as folded. So news makes it another row.
    id: [key, news, children.length === 0 && 'empty'].filter(Boolean).join('/'),
    isExpanded: news !== undefined || (isLiveAgent(session) && (entry.isFeatured || isNew || isBusy)),
    description: describe(entry),
    icon: iconOf(session),
    actions: [...own, ...group.actions],
    figures: { memoryBytes, cpuPercent, ageMs: ownerProcess?.ageMs ?? group.figures?.ageMs },
    summary: session.workspace ?? '',
    children,
    subject: () => ({ ...group.subject(), details: lines(sessionDetails(session), ...countsOf(findings)), session }),
  };
}

function newsOf({ session, findings }: Entry): string | undefined {
  if (findings.length > 0) return `listed-${session.state}`;
  return session.kind === 'window' && portsOf(session.processes) ? 'serving' : undefined;
}

function iconOf({ kind, state, idleMs }: SessionView): Icon {
  if (state === 'live' && kind === 'window') return ICONS.window;
  return ICONS[idleMs === undefined ? state : 'idle'];
}

/** What matters most comes first, since a narrow view cuts off the rest. */
function describe({ session, findings, subagents, isThisWindow }: Entry): string {
  const { name, label, state, idleMs, memoryBytes, workspace } = session;
  const running = subagents.filter((subagent) => subagent.state === 'running').length;
  const folder = workspace === undefined ? undefined : folderName(workspace);
  return dotted(
    memoryBytes > 0 && formatMemory(memoryBytes),
    state !== 'live' && STATES[state],
    idleMs !== undefined && `idle ${formatAge(idleMs)}`,
    !isThisWindow && !name.startsWith(label) && label,
    ...countsOf(findings),
    running > 0 && count(running, 'subagent'),
    portsOf(session.processes),
    folder !== undefined && !isThisWindow && !name.startsWith(folder) && folder,
  );
}

/** The agent itself, so that a session's rows add up to its total. Ending it is the session's action. */
function ownerNodes({ key, kind }: SessionView, owner: ProcessView): Node[] {
  const name = kind === 'window' ? 'Extension host' : owner.name;
  return jobNodes(key, [{ ...owner, name }], () => ({
    ...OWNED,
    reasons: ["It is the session's own process"],
    actions: ['explain', 'copyDetails'],
  }));
}

function unattributedNode(findings: Finding[]): Node {
  const group = groupNode(UNATTRIBUTED, 'No known session', findings);
  const details = lines('Nothing says which session started these', group.description);
  return { ...group, subject: () => ({ ...group.subject(), details }) };
}

function groupNode(id: string, label: string, findings: Finding[]): Node {
  const orphans = findings.filter(({ ownerless }) => ownerless);
  const processes = findings.flatMap((finding) => finding.processes);
  return {
    id,
    label,
    description: dotted(memoryOf(processes), ...countsOf(findings)),
    icon: { codicon: 'debug-disconnect' },
    actions: orphans.some(({ killable }) => killable) ? ['killSessionOrphans', 'copyDetails'] : ['copyDetails'],
    isExpanded: true,
    figures: figuresOf(processes),
    children: findingNodes(id, findings),
    summary: '',
    subject: () => ({ label, details: label, targets: targetsOf(findingNodes(id, orphans)) }),
  };
}
