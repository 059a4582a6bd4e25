import { hooksStatus, installHooks, uninstallHooks, type HooksStatus } from '../../../hooks/install';
import { repairHooks } from '../../../hooks/install/repair';
import type { Check } from '../../../platform/types';
import * as schedule from '../../../schedule';
import type { ScheduleStatus } from '../../../schedule';
import { claimsOn } from '../../../store/claims';
import { refreshRuntime } from '../../../store/runtime';
import type { Served, Serving } from './serving';

export interface SetupCalls {
  hooksStatus(): HooksStatus[];
  installHooks(agent: string): HooksStatus;
  uninstallHooks(agent: string): HooksStatus;
  /** True for one caller ever, in any window. */
  claimOffer(name: string): boolean;
  /** Also mends hooks and a scheduled job whose launcher has gone. */
  refreshRuntime(): void;
  scheduleStatus(): ScheduleStatus;
  installSchedule(): ScheduleStatus;
  uninstallSchedule(): void;
  /** Whether it has installed itself, and the person has yet to be told. */
  selfInstallSchedule(): boolean;
  claimScheduleOffer(): boolean;
  selfTest(): Check[];
}

export function serveSetup({ reaper: { context, tools }, changing }: Serving): Served<SetupCalls> {
  const { paths } = context;
  const source = { distFolder: __dirname, execPath: process.execPath, by: 'extension' } as const;
  // Not in the editor's own storage, which is neither atomic nor per machine.
  const offers = claimsOn(paths, 'offers');

  return {
    selfTest: tools.selfTest,
    hooksStatus: () => hooksStatus(context),
    installHooks: (agent) => installHooks(context, agent, source),
    uninstallHooks: (agent) => uninstallHooks(context, agent),
    claimOffer: (name) => offers.take(name),
    async refreshRuntime() {
      await schedule.noteExtension(paths, source);
      await refreshRuntime(paths, source);
      await Promise.all([repairHooks(context, source), schedule.repairSchedule(context, source)]);
    },
    scheduleStatus: () => schedule.scheduleStatus(context),
    installSchedule: () => changing(schedule.installSchedule(context, source)),
    uninstallSchedule: () => changing(schedule.uninstallSchedule(context)),
    selfInstallSchedule: () =>
      schedule.selfInstallSchedule(context, source).then(() => !!schedule.takeScheduleNotice(paths)),
    async claimScheduleOffer() {
      if (process.platform === 'win32' || offers.has('schedule')) return false;
      const { installed, enabled, problems } = await schedule.scheduleStatus(context);
      return !installed && enabled === undefined && problems.length === 0 && offers.take('schedule');
    },
  };
}
