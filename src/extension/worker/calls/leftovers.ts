import type { Identity } from '../../../platform/types';
import { keep } from '../../../reaper/leftovers/keep';
import { claimLeftovers, type LeftRunning } from '../../../reaper/leftovers/notice';
import { setConfigValue } from '../../../store/config-edit';
import type { Served, Serving } from './serving';

export interface LeftoverCalls {
  claimLeftovers(): LeftRunning | undefined;
  keepLeftovers(processes: Identity[]): void;
  setReapLeftoversAfter(duration: string): void;
}

export const serveLeftovers = ({ context, changing }: Serving): Served<LeftoverCalls> => ({
  claimLeftovers: () => claimLeftovers(context),
  keepLeftovers: (processes) => changing(keep(context, processes)),
  setReapLeftoversAfter: (duration) => changing(setConfigValue(context.paths, ['reapLeftoversAfter'], duration)),
});
