import type { Report } from '../../reaper/report';
import type { SubagentView } from '../../reaper/subagents/types';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { count } from '../../text/format';
import { dotted, inert, memoryOf, squeeze } from '../ui/words';
import { failureView } from './failure';
import { scheduleNode, warningsNode, type ScheduleView } from './footer-nodes';
import { flatten, type Node, type Row, type View } from './node';
import { createOrder } from './order';
import { protectedNode } from './protected-nodes';
import { isLiveAgent, sessionNodes, type Here } from './session-nodes';
import { zombieStatus } from './status';
import { subagentStatus } from './subagent-nodes';

/** The extension host turns a whole level into tree items in one go. */
const MAX_ROWS_PER_LEVEL = 250;
/** These leave room for a row's first figures at the sidebar's default width. A longer name ends the row in full. */
const MAX_LABEL = { top: 16, below: 20 };

export interface Observation {
  scan: { report: Report } | { error: unknown };
  subagents: readonly SubagentView[];
  /** Absent while the scheduled sweep is off. */
  schedule?: ScheduleView;
  warnings: readonly string[];
  now: number;
}

export function buildNodes(
  { scan, subagents, schedule, warnings, now }: Observation,
  here: Here,
  order = createOrder(),
): Node[] {
  if ('error' in scan) return [];
  const allWarnings = [...new Set([...scan.report.warnings, ...warnings])];
  const nodes = [
    ...sessionNodes(scan.report, subagents, here, now),
    ...(scan.report.protected.length > 0 ? [protectedNode(scan.report.protected)] : []),
    ...(allWarnings.length > 0 ? [warningsNode(allWarnings)] : []),
    ...(schedule ? [scheduleNode(schedule, now)] : []),
  ];
  return order(nodes, here.sortBy);
}

export function buildView({ scan, subagents, now }: Observation, roots: Node[]): View {
  if ('error' in scan) return failureView(cleanText(messageOf(scan.error)));
  const parents = flatten(roots).filter(({ children }) => children.length > 0);
  const levels = new Map(
    [{ id: '', children: roots }, ...parents].map(({ id, children }) => [id, levelOf(id, children)]),
  );
  const { findings, sessions, autoReap, blindSpot } = scan.report;
  // With no rows and no message, the manifest's welcome text shows.
  const isWelcome = roots.length === 0 && autoReap && blindSpot === undefined;
  const agents = sessions.filter(isLiveAgent);
  const memory = memoryOf(agents);
  const notes = [
    blindSpot ?? (findings.length === 0 && !isWelcome && 'No orphans found.'),
    memory !== undefined &&
      `${count(agents.length, 'live session')} ${agents.length === 1 ? 'holds' : 'hold'} ${memory}.`,
    !autoReap && 'Automatic sweeps are paused.',
  ];
  return {
    levels,
    minute: Math.floor(now / 60_000),
    message: notes.filter(Boolean).join(' ') || undefined,
    zombies: zombieStatus(scan.report),
    subagents: subagentStatus(subagents),
    isPaused: !autoReap,
    kindsSeen: [...new Set(sessions.map(({ kind }) => kind))],
  };
}

function levelOf(parentId: string, nodes: readonly Node[]): string {
  const rows = nodes.slice(0, MAX_ROWS_PER_LEVEL).map((node) => rowOf(node, MAX_LABEL[parentId ? 'below' : 'top']));
  if (nodes.length > rows.length) {
    const label = `and ${nodes.length - rows.length} more`;
    const icon = { codicon: 'ellipsis' };
    rows.push({ id: `${parentId}/more`, label, description: '', icon, actions: [], hasChildren: false });
  }
  return JSON.stringify(rows);
}

function rowOf(node: Node, maxLabel: number): Row {
  const { id, label, description, icon, actions, isExpanded = false, children } = node;
  const short = description ? squeeze(label, maxLabel) : label;
  const texts = { label: inert(short), description: inert(dotted(description, short !== label && label)) };
  return { id, ...texts, icon, actions, isExpanded, hasChildren: children.length > 0 };
}
