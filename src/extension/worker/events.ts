// What the monitor is told of its window, and what it publishes unasked.
import type { Runaway, SubagentNotice } from '../../api/presenting';
import type { View } from '../tree/node';

/** `watching`: the view is on screen and the person is at work. `visible` and `hidden`: only one of the two. */
export type Attention = 'watching' | 'visible' | 'hidden' | 'away';

export interface WindowState {
  folders: string[];
  attention: Attention;
  /** The Process Explorer is on screen. */
  isExploring?: boolean;
  /** This window's `SessionView.key`, once it is recorded. */
  windowKey?: string;
}

export type WorkerEvent =
  | { type: 'view'; view: View }
  /** The JSON of the explorer's `Table`, after each scan while that is on screen. */
  | { type: 'table'; json: string }
  /** The history has changed. */
  | { type: 'history' }
  | { type: 'notice'; notice: SubagentNotice }
  | { type: 'runaway'; runaway: Runaway }
  | { type: 'crash'; message: string };
