import type { Report } from '../../reaper/report';
import type { SubagentView } from '../../reaper/subagents/types';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { inert } from '../ui/words';
import { failureView } from './failure';
import { scheduleNode, warningsNode, type ScheduleView } from './footer-nodes';
import { flatten, type Node, type Row, type View } from './node';
import { sessionNodes, type Here } from './session-nodes';
import { subagentStatus, zombieStatus } from './status';

/** The extension host turns a whole level into tree items in one go. */
const MAX_ROWS_PER_LEVEL = 250;

export interface Observation {
  scan: { report: Report } | { error: unknown };
  subagents: readonly SubagentView[];
  /** Absent while the scheduled sweep is off. */
  schedule?: ScheduleView;
  warnings: readonly string[];
  now: number;
}

export function buildNodes({ scan, subagents, schedule, warnings, now }: Observation, here: Here): Node[] {
  if ('error' in scan) return [];
  const allWarnings = [...new Set([...scan.report.warnings, ...warnings])];
  return [
    ...sessionNodes(scan.report, subagents, here, now),
    ...(allWarnings.length > 0 ? [warningsNode(allWarnings)] : []),
    ...(schedule ? [scheduleNode(schedule, now)] : []),
  ];
}

export function buildView({ scan, subagents, now }: Observation, roots: Node[]): View {
  if ('error' in scan) return failureView(cleanText(messageOf(scan.error)));
  const parents = flatten(roots).filter(({ children }) => children.length > 0);
  const levels = new Map(
    [{ id: '', children: roots }, ...parents].map(({ id, children }) => [id, levelOf(id, children)]),
  );
  const { findings, sessions, autoReap } = scan.report;
  // With no rows and no message, the manifest's welcome text shows.
  const isWelcome = roots.length === 0 && autoReap;
  const notes = [
    findings.length === 0 && !isWelcome && 'No orphans found.',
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
  const rows = nodes.slice(0, MAX_ROWS_PER_LEVEL).map(rowOf);
  if (nodes.length > rows.length) {
    const label = `and ${nodes.length - rows.length} more`;
    const icon = { codicon: 'ellipsis' };
    rows.push({ id: `${parentId}/more`, label, description: '', icon, actions: [], hasChildren: false });
  }
  return JSON.stringify(rows);
}

function rowOf({ id, label, description, icon, actions, isExpanded = false, children }: Node): Row {
  const hasChildren = children.length > 0;
  return { id, label: inert(label), description: inert(description), icon, actions, isExpanded, hasChildren };
}
