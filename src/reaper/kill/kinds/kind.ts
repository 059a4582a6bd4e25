// What a kind of target has to say. The flow does the rest: it checks and shows the trees, asks, ends them and records that.
import type { ProcessInfo } from '../../../platform/types';
import type { Context } from '../../context';
import { examine, type Examination } from '../../examine';
import type { KillResult } from '../../report';
import type { Reach } from '../../subagents/types';
import type { Choice, Conditions } from '../target';
import type { PlannedTarget, TargetResult } from '../types';

/** One fresh look at the machine, which all targets of a plan share. */
export interface Look {
  context: Context;
  /** Made at the first call, since a kind may have its work to do even where no process can be listed. */
  examine(): Promise<Examination>;
  reach?: Reach;
  warnings: string[];
}

/** What the history says of a kill. */
export interface Cause {
  reason?: string;
  trigger?: string;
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
  cause?: Cause;
  /** Nobody chose it: it is a container whose client is being ended. */
  followsClient?: boolean;
  /** Why nothing will be done with it. */
  passedOver?: string;
  /** Runs once the person has agreed, just before the first signal. False withdraws the target. */
  prepare?(): Promise<boolean>;
  /** Does and records what no signal can, once the processes have ended. */
  end?(cause: Cause): Promise<void>;
  /** Says what became of it, given the results of its own processes. */
  conclude?(results: KillResult[]): Omit<TargetResult, 'kind' | 'id'>;
}

/** Changes nothing. Rejects with an `InputError` where the id cannot be one of this kind. */
export type Kind = (look: Look, id: string, conditions: Conditions) => Found | Promise<Found>;

export function takeLook(context: Context, reach?: Reach, minAge?: number): Look {
  let examination: Promise<Examination> | undefined;
  return { context, reach, warnings: [], examine: () => (examination ??= examine(context, { minAge })) };
}

export const nothing = (message: string, isFailure = false): Found => ({
  roots: [],
  passedOver: message,
  conclude: () => ({ message, isFailure }),
});
