// The messages between the extension host and its worker thread. The host imports only types from this folder.
import type { SubagentNotice } from '../../reaper/subagents/types';
import type { View } from '../model/view';
import type { createApi } from './api';

export type Api = ReturnType<typeof createApi>;
export type Method = keyof Api;

/** `watching`: the view is on screen and the person is at work. `visible` and `hidden`: only one of the two. */
export type Attention = 'watching' | 'visible' | 'hidden' | 'away';

export interface WindowState {
  folders: string[];
  attention: Attention;
}

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

export type Reply = { type: 'reply'; id: number; value?: unknown; error?: string };

export type WorkerEvent = { type: 'view'; view: View } | { type: 'notice'; notice: SubagentNotice };
