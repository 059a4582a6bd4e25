import fs from 'node:fs';
import path from 'node:path';
import { createOnce } from '../../files/write';
import { connectionsOf, hooksStatus, installHooks, uninstallHooks } from '../../hooks/install';
import type { Context } from '../../reaper/context';
import { explain } from '../../reaper/explain';
import { killChosen, planKill } from '../../reaper/kill/chosen';
import { patternsFor, previewRules } from '../../reaper/rule-preview';
import { claimNotice, lifecycleContract, stopSubagent } from '../../reaper/subagents';
import { sweep } from '../../reaper/sweep';
import { closeWindow, noteTerminals, openWindow } from '../../reaper/window';
import * as schedule from '../../schedule';
import { loadConfig, readConfigText } from '../../store/config';
import { addPatterns, carryOver, ensureConfigFile, removePatterns, setConfigValue } from '../../store/config-edit';
import { readHistory } from '../../store/history';
import { refreshRuntime } from '../../store/runtime';
import type { Monitor } from './monitor';
import type { Api } from './protocol';

type Served = { [M in keyof Api]: (...args: Parameters<Api[M]>) => ReturnType<Api[M]> | Promise<ReturnType<Api[M]>> };

export function createApi(context: Context, monitor: Monitor): Served {
  const { paths } = context;
  const source = { distFolder: __dirname, execPath: process.execPath, by: 'extension' } as const;
  const changes = new Set<Promise<unknown>>();

  async function changing<Result>(change: Promise<Result>): Promise<Result> {
    changes.add(change);
    try {
      return await change;
    } finally {
      changes.delete(change);
      await monitor.refresh();
    }
  }

  // A file, because the editor's own storage is neither atomic nor per machine.
  const offerFile = (name: string): string => path.join(paths.state, 'offered', name);

  return {
    async openWindow(workspace) {
      const opened = await openWindow(context, { workspace });
      monitor.update({ windowKey: opened.key });
      return opened;
    },
    noteTerminals: (pids) => noteTerminals(context, pids),
    updateWindow: (state) => monitor.update(state),
    closeWindow: (key) => closeWindow(context, key),
    finish: () => Promise.allSettled(changes).then(monitor.stop),

    refresh: monitor.refresh,
    subjects: (ids) => monitor.nodes().flatMap((node) => (ids.includes(node.id) ? node.subject() : [])),
    choices: (action) =>
      monitor.nodes().flatMap(({ id, label, description, icon, summary, actions }) => {
        return summary !== undefined && actions.includes(action) ? { id, label, description, icon, summary } : [];
      }),
    explain: (pid) => explain(context, pid),
    history(latest) {
      const entries = readHistory(paths);
      return { entries: entries.slice(-latest), total: entries.length };
    },

    previewSweep: () => sweep(context, { trigger: 'manual', dryRun: true }),
    sweep: (options) => changing(sweep(context, options)),
    planKill: (chosen) => planKill(context, chosen),
    kill: (chosen, options) =>
      changing(killChosen(context, chosen, { ...options, reason: 'It was chosen in the editor' })),

    rulesFile: () => ensureConfigFile(paths),
    savedRules: (file) =>
      fs.realpathSync.native(file) === fs.realpathSync.native(paths.config) ? readConfigText(paths) : undefined,
    carryOver,
    patternsFor: (chosen) => patternsFor(context, chosen),
    previewRules: (list, patterns) => previewRules(context, list, patterns),
    addPatterns: (list, patterns) => changing(addPatterns(paths, list, patterns)),
    removePatterns: (list, patterns) => changing(removePatterns(paths, list, patterns)),
    setAutoReap: (isOn) => changing(setConfigValue(paths, ['autoReap'], isOn)),

    stopSubagent: (id) => changing(stopSubagent(context, id, connectionsOf(context))),
    claimNotice: (notice) => claimNotice(context, notice),
    lifecycleContract: () => lifecycleContract(loadConfig(paths)),

    hooksStatus: () => hooksStatus(context),
    installHooks: (agent) => installHooks(context, agent, source),
    uninstallHooks: (agent) => uninstallHooks(context, agent),
    claimOffer: (name) => createOnce(offerFile(name)),
    refreshRuntime: () => schedule.noteExtension(paths, source).then(() => refreshRuntime(paths, source)),
    scheduleStatus: () => schedule.scheduleStatus(context),
    installSchedule: () => changing(schedule.installSchedule(context, source)),
    uninstallSchedule: () => changing(schedule.uninstallSchedule(context)),
    selfInstallSchedule: () =>
      schedule.selfInstallSchedule(context, source).then(() => !!schedule.takeScheduleNotice(paths)),
    async claimScheduleOffer() {
      if (process.platform === 'win32' || fs.existsSync(offerFile('schedule'))) return false;
      const { installed, enabled, problems } = await schedule.scheduleStatus(context);
      return !installed && enabled === undefined && problems.length === 0 && createOnce(offerFile('schedule'));
    },
  };
}
