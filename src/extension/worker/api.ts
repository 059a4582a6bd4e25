// Everything that the extension host can ask of the reaper. Arguments and results are plain data.
import fs from 'node:fs';
import { connectionsOf } from '../../hooks/install';
import type { Identity } from '../../platform/types';
import type { Context } from '../../reaper/context';
import { explain } from '../../reaper/explain';
import { killChosen, planKill, type ChoiceOptions } from '../../reaper/kill/chosen';
import { patternsFor, previewRules } from '../../reaper/rule-preview';
import { claimNotice, lifecycleContract, stopSubagent } from '../../reaper/subagents';
import type { SubagentNotice } from '../../reaper/subagents/types';
import { sweep } from '../../reaper/sweep';
import { closeWindow, noteTerminals, openWindow } from '../../reaper/window';
import { loadConfig, readConfigText } from '../../store/config';
import {
  addPattern,
  carryOver,
  ensureConfigFile,
  removePattern,
  setConfigValue,
  type PatternList,
} from '../../store/config-edit';
import { readHistory } from '../../store/history';
import { explanationText, historyText, previewText } from '../model/documents';
import { sweepSummary } from '../model/kill-text';
import type { Action } from '../model/node';
import type { Monitor } from './monitor';
import type { WindowState } from './protocol';
import { createSetupApi, type ExtensionSource } from './setup';

export function createApi(context: Context, monitor: Monitor, source: ExtensionSource) {
  const { paths } = context;
  const setup = createSetupApi(context, source);
  const changes = new Set<Promise<unknown>>();

  /** Resolves once the view shows the result. */
  function changing<Args extends unknown[], Result>(change: (...args: Args) => Promise<Result>) {
    return async (...args: Args): Promise<Result> => {
      const running = change(...args);
      changes.add(running);
      try {
        return await running;
      } finally {
        changes.delete(running);
        await monitor.refresh();
      }
    };
  }

  function subjects(ids: readonly string[]) {
    const wanted = new Set(ids);
    return monitor.nodes().flatMap((node) => (wanted.has(node.id) ? node.subject() : []));
  }

  return {
    ...setup,
    installSchedule: changing(setup.installSchedule),
    uninstallSchedule: changing(setup.uninstallSchedule),

    async openWindow(workspace: string | undefined) {
      const opened = await openWindow(context, { workspace });
      monitor.update({ windowKey: opened.key });
      return opened;
    },
    noteTerminals: (pids: number[]) => noteTerminals(context, pids),
    updateWindow: (state: WindowState) => monitor.update(state),
    closeWindow: (key: string) => closeWindow(context, key),
    /** A kill that is cut off would leave its processes stopped and unrecorded. */
    async finish() {
      await Promise.allSettled(changes);
      await monitor.stop();
    },

    refresh: monitor.refresh,
    subjects,
    choices: (action: Action) =>
      monitor.nodes().flatMap(({ id, label, description, icon, summary, actions }) => {
        return summary !== undefined && actions.includes(action) ? { id, label, description, icon, summary } : [];
      }),

    sweep: changing(async (options: Parameters<typeof sweep>[1]) => {
      const result = await sweep(context, options);
      const { skipped, review, warnings } = result;
      const due = review.filter(({ dueAt }) => dueAt).length;
      return { summary: sweepSummary(result), skipped, reviewCount: review.length - due, dueCount: due, warnings };
    }),
    planKill: (chosen: Identity[]) => planKill(context, chosen),
    kill: changing((chosen: Identity[], options: ChoiceOptions) =>
      killChosen(context, chosen, { ...options, reason: 'It was chosen in the editor' }),
    ),

    previewSweep: async () => previewText(await sweep(context, { trigger: 'manual', dryRun: true })),
    explain: async (pid: number) => explanationText(await explain(context, pid)),
    history: () => historyText(readHistory(paths)),

    rulesFile: () => ensureConfigFile(paths),
    /** The saved text of a file, if that is the rules file under any of its names. */
    savedRules: (file: string) =>
      fs.realpathSync.native(file) === fs.realpathSync.native(paths.config) ? readConfigText(paths) : undefined,
    carryOver,
    patternsFor: (chosen: Identity[]) => patternsFor(context, chosen),
    previewRules: (list: PatternList, patterns: string[]) => previewRules(context, list, patterns),
    /** Resolves to those that were not there already. */
    addPatterns: changing(async (list: PatternList, patterns: string[]) => {
      const added: string[] = [];
      for (const pattern of patterns) if (await addPattern(paths, list, pattern)) added.push(pattern);
      return added;
    }),
    removePatterns: changing(async (list: PatternList, patterns: string[]) => {
      for (const pattern of patterns) await removePattern(paths, list, pattern);
    }),
    setAutoReap: changing((isOn: boolean) => setConfigValue(paths, ['autoReap'], isOn)),

    stopSubagent: changing((id: string) => stopSubagent(context, id, connectionsOf(context))),
    claimNotice: (notice: SubagentNotice) => claimNotice(context, notice),
    lifecycleContract: () => lifecycleContract(loadConfig(paths)),
  };
}
