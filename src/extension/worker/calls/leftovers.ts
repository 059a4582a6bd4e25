import type { LeftRunning } from '../../../api/presenting';
import type { Identity } from '../../../platform/types';
import { loadConfig } from '../../../store/config';
import { setConfigValue } from '../../../store/config-edit';
import type { Served, Serving } from './serving';

export interface LeftoverCalls {
  claimLeftovers(): LeftRunning | undefined;
  /** `held`: the ids of containers, tmux sessions and pm2 apps. */
  keep(processes: Identity[], held: string[]): void;
  unkeep(processes: Identity[], held: string[]): void;
  /** In milliseconds. Undefined is never. */
  reapLeftoversAfter(): number | undefined;
  setReapLeftoversAfter(duration: string | undefined): void;
}

export const serveLeftovers = ({ reaper: { context, tools }, changing }: Serving): Served<LeftoverCalls> => ({
  claimLeftovers: tools.claimLeftovers,
  keep: (processes, held) => changing(tools.keep(processes).then(() => tools.setKept(held, true))),
  unkeep: (processes, held) => changing(tools.unkeep(processes).then(() => tools.setKept(held, false))),
  reapLeftoversAfter: () => loadConfig(context.paths).reapLeftoversAfter,
  setReapLeftoversAfter: (duration) => changing(setConfigValue(context.paths, ['reapLeftoversAfter'], duration)),
});
