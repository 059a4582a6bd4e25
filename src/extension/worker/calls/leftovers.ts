import type { Identity } from '../../../platform/types';
import { keep, unkeep } from '../../../reaper/leftovers/keep';
import { claimLeftovers, type LeftRunning } from '../../../reaper/leftovers/notice';
import { setConfigValue } from '../../../store/config-edit';
import type { Served, Serving } from './serving';

export interface LeftoverCalls {
  claimLeftovers(): LeftRunning | undefined;
  keep(processes: Identity[]): void;
  unkeep(processes: Identity[]): void;
  setReapLeftoversAfter(duration: string): void;
}

export const serveLeftovers = ({ context, changing }: Serving): Served<LeftoverCalls> => ({
  claimLeftovers: () => claimLeftovers(context),
  keep: (processes) => changing(keep(context, processes)),
  unkeep: (processes) => changing(unkeep(context, processes)),
  setReapLeftoversAfter: (duration) => changing(setConfigValue(context.paths, ['reapLeftoversAfter'], duration)),
});
