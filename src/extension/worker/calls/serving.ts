import type { Reaper } from '../../../api';
import type { Monitor } from '../monitor';

/** What each group of calls works with. */
export interface Serving {
  reaper: Reaper;
  monitor: Monitor;
  /** Resolves once the view shows the change's result. The window does not close before that. */
  changing: <Result>(change: Promise<Result>) => Promise<Result>;
}

export type Served<Calls extends { [M in keyof Calls]: (...args: never[]) => unknown }> = {
  [M in keyof Calls]: (...args: Parameters<Calls[M]>) => ReturnType<Calls[M]> | Promise<ReturnType<Calls[M]>>;
};
