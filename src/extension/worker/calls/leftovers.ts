import type { Identity } from '../../../platform/types';
import { keep, unkeep } from '../../../reaper/leftovers/keep';
import { claimLeftovers, type LeftRunning } from '../../../reaper/leftovers/notice';
import { loadConfig } from '../../../store/config';
import { setConfigValue } from '../../../store/config-edit';
import type { Served, Serving } from './serving';

export interface LeftoverCalls {
  claimLeftovers(): LeftRunning | undefined;
  keep(processes: Identity[]): void;
  unkeep(processes: Identity[]): void;
  /** In milliseconds. Undefined is never. */
  reapLeftoversAfter(): number | undefined;
  setReapLeftoversAfter(duration: string | undefined): void;
}

export const serveLeftovers = ({ context, changing }: Serving): Served<LeftoverCalls> => ({
  claimLeftovers: () => claimLeftovers(context),
  keep: (processes) => changing(keep(context, processes)),
  unkeep: (processes) => changing(unkeep(context, processes)),
  reapLeftoversAfter: () => loadConfig(context.paths).reapLeftoversAfter,
  setReapLeftoversAfter: (duration) => changing(setConfigValue(context.paths, ['reapLeftoversAfter'], duration)),
});
