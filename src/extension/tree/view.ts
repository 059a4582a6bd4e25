import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { count } from '../../text/format';
import type { Scene } from '../ui/scene';
import { dotted, formatMemory, inert, squeeze } from '../ui/words';
import { failureView } from './failure';
import { scheduleNode, warningsNode, type ScheduleView } from './footer-nodes';
import { groupNodes } from './group-nodes';
import { flatten, type Node, type Row, type View } from './node';
import { createOrder, type SortBy } from './order';
import { subagentStatus, zombieStatus } from './status';

/** The extension host turns a whole level into tree items in one go. */
const MAX_ROWS_PER_LEVEL = 250;
/** These leave room for a row's first figures at the sidebar's default width. A longer name ends the row in full. */
const MAX_LABEL = { top: 16, below: 20 };

export interface Here {
  /** This window's workspace folders. */
  folders: readonly string[];
  /** This window's `SessionView.key`. */
  windowKey?: string;
  sortBy?: SortBy;
}

export interface Observation {
  scene: Scene;
  /** Absent while the scheduled sweep is off. */
  schedule?: ScheduleView;
  warnings: readonly string[];
  now: number;
}

export function buildNodes({ scene, schedule, warnings, now }: Observation, here: Here, order = createOrder()): Node[] {
  if ('error' in scene) return [];
  const allWarnings = [...new Set([...scene.report.warnings, ...warnings])];
  const nodes = [
    ...groupNodes(scene.overview.groups, here.folders, now),
    ...(allWarnings.length > 0 ? [warningsNode(allWarnings)] : []),
    ...(schedule ? [scheduleNode(schedule)] : []),
  ];
  return order(nodes, here.sortBy);
}

export function buildView({ scene, now }: Observation, roots: Node[]): View {
  if ('error' in scene) return failureView(cleanText(messageOf(scene.error)));
  const parents = flatten(roots).filter(({ children }) => children.length > 0);
  const levels = new Map(
    [{ id: '', children: roots }, ...parents].map(({ id, children }) => [id, levelOf(id, children)]),
  );
  const { overview, report } = scene;
  const { sessions, autoReap, blindSpot } = report;
  const { totals, live } = overview;
  const listed = [...overview.listed, ...overview.listedHeld];
  // With no rows and no message, the manifest's welcome text shows.
  const isWelcome = roots.length === 0 && autoReap && blindSpot === undefined;
  const notes = [
    blindSpot ?? (listed.length === 0 && !isWelcome && 'No orphans found.'),
    listed.length > 0 && totals.open.jobs === 0 && 'Nothing to review.',
    live.memoryBytes > 0 &&
      `${count(live.sessions, 'live session')} ${live.sessions === 1 ? 'holds' : 'hold'} ${formatMemory(live.memoryBytes)}.`,
    !autoReap && 'Automatic sweeps are paused.',
  ];
  return {
    levels,
    minute: Math.floor(now / 60_000),
    message: notes.filter(Boolean).join(' ') || undefined,
    zombies: zombieStatus(overview, report),
    subagents: subagentStatus(overview),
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
