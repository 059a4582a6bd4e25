// What the tree is made of. The worker builds it, and the extension host gets only a `View`.
import type { Identity } from '../../platform/types';
import type { ProcessView, SessionView } from '../../reaper/report';
import { usageOf } from '../../reaper/totals';

/** A command that a row offers. The manifest's menus match these names in `viewItem`. */
export type Action =
  | 'kill'
  | 'killSessionOrphans'
  | 'showTerminal'
  | 'endSession'
  | 'protect'
  | 'unprotect'
  | 'alwaysReap'
  | 'explain'
  | 'copyDetails'
  | 'openTranscript'
  | 'stopSubagent'
  | 'showSchedule'
  | 'uninstallSchedule'
  | 'openRules'
  | 'refresh';

export interface Icon {
  codicon: string;
  /** A theme colour's id. */
  color?: string;
}

interface Appearance {
  /** The same in every scan, which is what keeps expansion and selection. */
  id: string;
  label: string;
  description: string;
  icon: Icon;
  actions: Action[];
  isExpanded?: boolean;
}

/** What a row stands for, as its tooltip and commands need it. */
export interface Subject {
  label: string;
  details: string;
  /** The processes that its commands are about, each with its descendants. */
  targets?: Identity[];
  /** The process that it is named for. */
  program?: Identity;
  session?: SessionView;
  /** The `protect` rules that spare it. */
  rules?: string[];
  subagent?: { id: string; transcript: string };
}

/** What a row and all below it use. */
export interface Figures {
  memoryBytes: number;
  cpuPercent: number;
  ageMs?: number;
  /** The memory of just the process that it is named for. */
  programBytes?: number;
}

export function figuresOf(processes: readonly ProcessView[]): Figures {
  const { memoryBytes, cpuPercent } = usageOf(processes);
  return { memoryBytes, cpuPercent, ageMs: processes.reduce((oldest, { ageMs = 0 }) => Math.max(oldest, ageMs), 0) };
}

export interface Node extends Appearance {
  /** A row without them keeps its place whatever the order. */
  figures?: Figures;
  children: Node[];
  /** Lazy, since few rows are ever pointed at. */
  subject: () => Subject;
  /** A line of evidence. Quick picks offer the nodes that have one. */
  summary?: string;
}

export interface StatusItem {
  /** May hold `$(icon)` syntax. */
  text: string;
  tooltip: string;
  isError?: boolean;
}

export interface Row extends Appearance {
  hasChildren: boolean;
}

/** All that a window draws. */
export interface View {
  /** Each row's children as the JSON of a `Row[]`, with the top level under ''. Only what is expanded gets parsed. */
  levels: Map<string, string>;
  /** The editor keeps a tooltip until its row is redrawn, so every row is redrawn when this changes. */
  minute?: number;
  /** Shown above the rows. */
  message?: string;
  zombies: StatusItem;
  subagents?: StatusItem;
  isPaused: boolean;
  kindsSeen: string[];
}

/** Parents before their children, without recursion: a process tree can be thousands deep. */
export function flatten(roots: readonly Node[]): Node[] {
  const nodes: Node[] = [];
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    nodes.push(node);
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return nodes;
}
