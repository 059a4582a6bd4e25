import type { LeftRunning } from '../../../api/presenting';
import type { Identity } from '../../../platform/types';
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

export const serveLeftovers = ({ reaper: { context, tools }, changing }: Serving): Served<LeftoverCalls> => ({
  claimLeftovers: tools.claimLeftovers,
  keep: (processes) => changing(tools.keep(processes)),
  unkeep: (processes) => changing(tools.unkeep(processes)),
  reapLeftoversAfter: () => loadConfig(context.paths).reapLeftoversAfter,
  setReapLeftoversAfter: (duration) => changing(setConfigValue(context.paths, ['reapLeftoversAfter'], duration)),
});
