// The contract between the extension host and its worker thread. Arguments and results are plain data.
import type { SubagentNotice } from '../../reaper/subagents/types';
import type { WindowSession } from '../../reaper/window';
import type { View } from '../tree/node';
import type { ExploringCalls } from './calls/exploring';
import type { LeftoverCalls } from './calls/leftovers';
import type { RowCalls } from './calls/rows';
import type { RuleCalls } from './calls/rules';
import type { SetupCalls } from './calls/setup';
import type { SubagentCalls } from './calls/subagents';

/** Those that change something resolve once the view shows the result. */
export interface Api extends ExploringCalls, LeftoverCalls, RowCalls, RuleCalls, SetupCalls, SubagentCalls {
  openWindow(workspace?: string): WindowSession;
  noteTerminals(pids: number[]): void;
  updateWindow(change: Partial<WindowState>): void;
  closeWindow(key: string): void;
  /** Waits for the changes that are under way, since a kill should not be cut off. */
  finish(): void;

  refresh(): void;
}

export type Call = <M extends keyof Api>(method: M, ...args: Parameters<Api[M]>) => Promise<ReturnType<Api[M]>>;

/** `watching`: the view is on screen and the person is at work. `visible` and `hidden`: only one of the two. */
export type Attention = 'watching' | 'visible' | 'hidden' | 'away';

export interface WindowState {
  folders: string[];
  attention: Attention;
  /** The Process Explorer is on screen. */
  isExploring?: boolean;
}

export interface Request {
  id: number;
  method: keyof Api;
  args: unknown[];
}

export type Reply = { type: 'reply'; id: number; value?: unknown; error?: { name: string; message: string } };

export type WorkerEvent =
  | { type: 'view'; view: View }
  /** The JSON of the explorer's `Table`, after each scan while that is on screen. */
  | { type: 'table'; json: string }
  /** The history has changed. */
  | { type: 'history' }
  | { type: 'notice'; notice: SubagentNotice }
  | { type: 'crash'; message: string };
