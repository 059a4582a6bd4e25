// What a kind of target has to say. The flow does the rest: it checks and shows the trees, asks, ends them and records that.
import type { ProcessInfo } from '../../../platform/types';
import type { Context } from '../../context';
import { examine, type Examination } from '../../examine';
import type { KillResult } from '../../report';
import type { Reach } from '../../subagents/types';
import type { Choice } from '../target';
import type { PlannedTarget, TargetResult } from '../types';

/** One fresh look at the machine, which all targets of a plan share. */
export interface Look {
  context: Context;
  /** Made at the first call, since a kind may have its work to do even where no process can be listed. */
  examine(): Promise<Examination>;
  reach?: Reach;
  warnings: string[];
}

/** What a target stands for now. */
export interface Found {
  /** Each ends with its descendants, unless it is never touched. */
  roots: Choice[];
  /** What stays although it is one of those, each with the reason. All below it stays too. */
  left?: ReadonlyMap<ProcessInfo, string>;
  /** How the question names a target that is more than a process. */
  shown?: Omit<PlannedTarget, 'kind' | 'id'>;
  /** For the history, in place of the caller's. */
  cause?: { reason: string; trigger?: string };
  /** Does and records what no signal can. It runs once the person has agreed, before the first signal. */
  end?(): Promise<void>;
  /** Says what became of it, given the results of its own processes. */
  conclude?(results: KillResult[]): Omit<TargetResult, 'kind' | 'id'>;
}

/** Changes nothing. Rejects with an `InputError` where the id cannot be one of this kind. */
export type Kind = (look: Look, id: string) => Found | Promise<Found>;

export function takeLook(context: Context, reach?: Reach): Look {
  let examination: Promise<Examination> | undefined;
  return { context, reach, warnings: [], examine: () => (examination ??= examine(context)) };
}
