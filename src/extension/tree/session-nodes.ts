import type { Finding, Report, SessionView } from '../../reaper/report';
import type { SubagentView } from '../../reaper/subagents/types';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { sessionDetails, STATES } from '../ui/details';
import { dotted, folderName, lines, memoryOf } from '../ui/words';
import type { Icon, Node } from './node';
import { findingNodes, ownedNodes, targetsOf } from './process-nodes';
import { subagentNodes } from './subagent-nodes';

export interface Here {
  /** This window's workspace folders. */
  folders: readonly string[];
  /** This window's `SessionView.key`. */
  windowKey?: string;
}

const UNATTRIBUTED = 'no-session';
const ICONS = {
  live: { codicon: 'pulse', color: 'charts.green' },
  ended: { codicon: 'circle-large-outline' },
  crashed: { codicon: 'error', color: 'list.errorForeground' },
  unknown: { codicon: 'circle-large-outline' },
} satisfies Record<string, Icon>;

/** This workspace's sessions, then the others, then the orphans of no known session. An idle window is no news. */
export function sessionNodes(report: Report, subagents: readonly SubagentView[], here: Here, now: number): Node[] {
  const sessions = new Map(report.sessions.map((session) => [session.key, session]));
  const findings = groupBy(report.findings, ({ session }) => sessions.get(session ?? '')?.key ?? UNATTRIBUTED);
  const subagentsOf = groupBy(subagents, ({ session }) => session);

  const rank = ({ key, workspace, state }: SessionView) =>
    (isHere(workspace, here.folders) || key === here.windowKey ? 0 : 4) +
    (findings.has(key) ? 0 : 2) +
    (state === 'live' ? 0 : 1);
  const nodes = [...sessions.values()]
    .sort((a, b) => rank(a) - rank(b) || (a.key < b.key ? -1 : 1))
    .map((session) => ({ session, listed: findings.get(session.key) ?? [], below: subagentsOf.get(session.key) ?? [] }))
    .filter(({ session, listed }) => listed.length > 0 || session.kind !== 'window' || session.processes.length > 0)
    .map(({ session, listed, below }) => sessionNode(session, listed, below, here, now));
  const unattributed = findings.get(UNATTRIBUTED);
  return unattributed ? [...nodes, unattributedNode(unattributed)] : nodes;
}

function isHere(workspace: string | undefined, folders: readonly string[]): boolean {
  // VS Code gives a Windows drive letter in lower case, and agents in upper.
  const normal = (folder: string) =>
    `${folder.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase())}/`;
  return workspace !== undefined && folders.some((folder) => normal(workspace).startsWith(normal(folder)));
}

function sessionNode(
  session: SessionView,
  findings: Finding[],
  subagents: SubagentView[],
  here: Here,
  now: number,
): Node {
  const running = subagents.filter(({ state }) => state === 'running').length;
  const { state } = session;
  const agent = session.key === here.windowKey ? 'This window' : session.label;
  const label = session.workspace === undefined ? agent : folderName(session.workspace);
  const node = groupNode(session.key, label, findings, () => sessionDetails(session));
  const isExpanded = findings.length > 0 || (state === 'live' && session.kind !== 'window');
  return {
    ...node,
    // The editor keeps a known row folded, which would hide the first orphan below it.
    id: isExpanded ? node.id : `${node.id}/folded`,
    description: dotted(
      label !== agent && agent,
      STATES[state],
      node.description,
      running > 0 && count(running, 'subagent'),
      session.kind === 'window' &&
        session.processes.length > 0 &&
        count(session.processes.length, 'process', 'processes'),
    ),
    icon: ICONS[state],
    isExpanded,
    children: [
      ...node.children,
      ...subagentNodes(session.key, subagents, now),
      ...ownedNodes(session.key, session.processes),
    ],
  };
}

const unattributedNode = (findings: Finding[]): Node =>
  groupNode(UNATTRIBUTED, 'No known session', findings, () => 'Nothing says which session started these');

function groupNode(id: string, label: string, findings: Finding[], details: () => string): Node {
  const orphans = findings.filter(({ ownerless }) => ownerless);
  const others = findings.length - orphans.length;
  const description = dotted(
    orphans.length > 0 && count(orphans.length, 'orphan'),
    memoryOf(orphans.flatMap(({ processes }) => processes)),
    others > 0 && `${others} to review`,
  );
  return {
    id,
    label,
    description,
    icon: { codicon: 'debug-disconnect' },
    actions: orphans.some(({ killable }) => killable) ? ['killSessionOrphans', 'copyDetails'] : ['copyDetails'],
    isExpanded: true,
    children: findingNodes(id, findings),
    summary: orphans.length > 0 ? '' : undefined,
    subject: () => ({
      label,
      details: lines(details(), description || undefined),
      targets: targetsOf(findingNodes(id, orphans)),
    }),
  };
}
