// The top rows: the sessions, "No known session" and "Protected".
import {
  describeSubject,
  describeTotals,
  formatPorts,
  nameState,
  type Entry,
  type Group,
  type SessionView,
} from '../../api/presenting';
import { count } from '../../text/format';
import { isWithin } from '../../text/paths';
import { subjectOf } from '../ui/subject';
import { describeIdle, dotted, folderName } from '../ui/words';
import { entryNode, ICONS as STANDING_ICONS } from './entry-nodes';
import type { Icon, Look, Node } from './node';
import { foldEnded } from './subagent-nodes';

const MAX_FEATURED = 3;
const NEW_FOR_MS = 60_000;
const ICONS = {
  live: { codicon: 'pulse', color: 'charts.green' },
  ended: { codicon: 'circle-large-outline' },
  crashed: { codicon: 'error', color: 'list.errorForeground' },
  unknown: { codicon: 'circle-large-outline' },
  idle: { codicon: 'coffee' },
  parked: { codicon: 'debug-pause' },
  window: { codicon: 'window' },
  host: { codicon: 'server-process' },
} satisfies Record<string, Icon>;

/** `folders` are this window's. Where there are many live sessions, only those in them are unfolded. */
export function groupNodes(groups: readonly Group[], folders: readonly string[], now: number): Node[] {
  const agents = groups.filter(({ isLiveAgent }) => isLiveAgent);
  const nearby = agents.filter(({ session }) =>
    folders.some((folder) => session?.workspace && isWithin(session.workspace, folder)),
  );
  const featured = [agents, nearby].find(({ length }) => length <= MAX_FEATURED) ?? [];
  const isNew = ({ session }: Group) => now - Date.parse(session?.startedAt ?? '') < NEW_FOR_MS;
  const isOpen = (group: Group) =>
    group.isLiveAgent && (featured.includes(group) || isNew(group) || group.runningSubagents.length > 0);

  return groups.map((group) => ({
    id: group.id,
    label: group.label,
    actions: group.actions,
    children: childrenOf(group),
    subject: () => subjectOf(group, group),
    ...(group.session ? sessionLook(group, group.session, isOpen(group)) : otherLook(group)),
  }));
}

/** A live session's subagents come before its jobs, and a past one's after them. */
function childrenOf(group: Group): Node[] {
  const nodes = (test: (entry: Entry) => boolean) => group.children.filter(test).map((each) => entryNode(each, group));
  const jobs = nodes(({ kind }) => kind !== 'subagent');
  const subagents = [
    ...nodes((entry) => entry.kind === 'subagent' && entry.isActive),
    ...foldEnded(
      group,
      nodes((entry) => entry.kind === 'subagent' && !entry.isActive),
    ),
  ];
  return group.standing === 'running' ? [...subagents, ...jobs] : [...jobs, ...subagents];
}

function sessionLook(group: Group, session: SessionView, isOpen: boolean): Look {
  const news = newsOf(group, session);
  return {
    // The editor keeps a known row as it was folded, and one that was empty as folded. So news makes it another row.
    id: [group.id, news, group.children.length === 0 && 'empty'].filter(Boolean).join('/'),
    isExpanded: news !== undefined || isOpen,
    description: describe(group, session),
    icon: iconOf(session),
    figures: group.figures,
    idleMs: session.idleMs,
    summary: dotted(...describeSubject(session), session.workspace),
  };
}

function newsOf({ totals, figures }: Group, { kind, state }: SessionView): string | undefined {
  if (totals.open.jobs + totals.kept.jobs > 0) return `listed-${state}`;
  return kind === 'window' && figures.ports.length > 0 ? 'serving' : undefined;
}

function iconOf({ kind, state, idleMs, isHost }: SessionView): Icon {
  if (isHost) return ICONS.host;
  if (state === 'live' && kind === 'window') return ICONS.window;
  return ICONS[idleMs === undefined ? state : 'idle'];
}

/** What matters most comes first, since a narrow view cuts off the rest. */
function describe({ isThisWindow, totals, runningSubagents, figures }: Group, session: SessionView): string {
  const { name, label, state, idleMs, workspace, isHost } = session;
  const folder = workspace === undefined ? undefined : folderName(workspace);
  return dotted(
    (state !== 'live' || isHost) && nameState(session),
    describeIdle(idleMs),
    session.activity === 'waiting' && 'waiting',
    session.title !== name && session.title,
    session.branch,
    session.isUnattended && 'nobody attached',
    !isThisWindow && !name.startsWith(label) && label,
    ...describeTotals(totals),
    runningSubagents.length > 0 && count(runningSubagents.length, 'subagent'),
    formatPorts(figures.ports, 2),
    folder !== undefined && !isThisWindow && !name.startsWith(folder) && folder,
  );
}

function otherLook({ kind, actions, children, jobs, held, totals, figures, parked }: Group): Look {
  if (parked) {
    const description = dotted('parked', parked.title !== parked.name && parked.title, parked.branch, parked.label);
    return { description, icon: ICONS.parked, summary: parked.workspace };
  }
  if (kind !== 'protected') {
    const description = dotted(...describeTotals(totals));
    return { description, icon: { codicon: 'debug-disconnect' }, isExpanded: true, figures, summary: '' };
  }
  const rules = new Set(
    children.map((entry) => (entry.kind === 'held' ? entry.held.rule : 'rule' in entry && entry.rule)),
  );
  return {
    description: dotted(count(jobs.length + held.length, 'job'), count(rules.size, 'rule')),
    icon: STANDING_ICONS.protected,
    actions: [...actions, 'openRules'],
  };
}
