// The contract between the extension host and its worker thread. Arguments and results are plain data, but a call's last
// argument may be a function that asks the person something.
import type { WindowSession } from '../../api/presenting';
import type { EndingCalls } from './calls/ending';
import type { ExploringCalls } from './calls/exploring';
import type { LeftoverCalls } from './calls/leftovers';
import type { ParkingCalls } from './calls/parking';
import type { RowCalls } from './calls/rows';
import type { RuleCalls } from './calls/rules';
import type { SetupCalls } from './calls/setup';
import type { SubagentCalls } from './calls/subagents';
import type { WindowState } from './events';

export type { WindowState, WorkerEvent } from './events';

/** Those that change something resolve once the view shows the result. */
export interface Api
  extends EndingCalls, ExploringCalls, LeftoverCalls, ParkingCalls, RowCalls, RuleCalls, SetupCalls, SubagentCalls {
  openWindow(workspace?: string): WindowSession;
  noteTerminals(pids: number[]): void;
  updateWindow(change: Partial<WindowState>): void;
  closeWindow(key: string): void;
  /** Waits for the changes that are under way, since a kill should not be cut off. */
  finish(): void;

  refresh(): void;
}

export type Call = <M extends keyof Api>(method: M, ...args: Parameters<Api[M]>) => Promise<ReturnType<Api[M]>>;

export interface Request {
  id: number;
  method: keyof Api;
  args: unknown[];
  /** The last argument is a function, which stays with the host. */
  canAsk?: boolean;
}

/** The worker calls the function of the request with this id. */
export interface Question {
  type: 'question';
  id: number;
  args: unknown[];
}

/** `undefined` where the question could not be put. */
export interface Answer {
  id: number;
  answer: unknown;
}

export type Reply = { type: 'reply'; id: number; value?: unknown; error?: { name: string; message: string } };
