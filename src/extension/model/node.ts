// What the tree is made of. Nothing in this folder imports vscode or does I/O.
import type { Identity } from '../../platform/types';

/** A command that a row offers. The manifest's menus match these names in `viewItem`. */
export type Action =
  | 'kill'
  | 'killSessionOrphans'
  | 'protect'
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

export interface Appearance {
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
  pid?: number;
  subagent?: { id: string; transcript: string };
}

export interface Node extends Appearance {
  children: Node[];
  /** Lazy, since few rows are ever pointed at. */
  subject: () => Subject;
  /** A line of evidence. Quick picks offer the nodes that have one. */
  summary?: string;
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
