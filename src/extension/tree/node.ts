// What the tree is made of. The worker builds it, and the extension host gets only a `View`.
import type { Action as OverviewAction, Figures } from '../../api/presenting';
import type { Subject } from '../ui/subject';

/** A command that a row offers. The manifest's menus match these names in `viewItem`. */
export type Action = OverviewAction | 'showSchedule' | 'uninstallSchedule' | 'openRules' | 'refresh';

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

export interface Node extends Appearance {
  /** A row without them keeps its place whatever the order. Ordering adds the memory to the description. */
  figures?: Figures;
  idleMs?: number;
  /** What comes before the memory in the description. */
  lead?: string;
  /** The memory of just the process that it is named for, where Show Largest Process may land on it. */
  programBytes?: number;
  children: Node[];
  /** Lazy, since few rows are ever pointed at. */
  subject: () => Subject;
  /** A line of evidence. Quick picks offer the nodes that have one. */
  summary?: string;
}

/** What differs between the kinds of row. */
export type Look = Pick<Node, 'description' | 'icon'> & Partial<Node>;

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
