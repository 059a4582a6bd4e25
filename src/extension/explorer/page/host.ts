import type { FromPage } from '../table';
import type { Arrangement } from './arrange';

/** The editor discards a hidden page, and hands this to the next. */
export interface Saved {
  arrangement: Arrangement;
  selected: string[];
  cursor?: string;
  scrollTop: number;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

export const host = acquireVsCodeApi();
