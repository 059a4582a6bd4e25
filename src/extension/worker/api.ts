// Everything that the extension host can ask of the reaper. Arguments and results are plain data.
import type { Identity } from '../../platform/types';
import type { Context } from '../../reaper/context';
import { explain } from '../../reaper/explain';
import { killChosen } from '../../reaper/kill-chosen';
import { claimNotice, lifecycleContract, stopSubagent } from '../../reaper/subagents';
import type { SubagentNotice } from '../../reaper/subagents/types';
import { sweep } from '../../reaper/sweep';
import { closeWindow, noteTerminals, openWindow } from '../../reaper/window';
import { loadConfig } from '../../store/config';
import { addPattern, ensureConfigFile, removePattern, setConfigValue, type PatternList } from '../../store/config-edit';
import { readHistory } from '../../store/history';
import { explanationText, historyText, previewText } from '../model/documents';
import { killQuestion, killSummary, sweepSummary } from '../model/kill-text';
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
      return { summary: sweepSummary(result), skipped, reviewCount: review.length, warnings };
    }),
    planKill(ids: string[], machine: string) {
      const targets = subjects(ids).flatMap((subject) => subject.targets ?? []);
      return { chosen: targets.map(({ pid, start }) => ({ pid, start })), question: killQuestion(targets, machine) };
    },
    kill: changing(async (chosen: Identity[]) => {
      const { results, warnings } = await killChosen(context, chosen, { reason: 'It was chosen in the editor' });
      return { summary: killSummary(results), warnings };
    }),

    previewSweep: async () => previewText(await sweep(context, { trigger: 'manual', dryRun: true })),
    explain: async (pid: number) => explanationText(await explain(context, pid)),
    history: () => historyText(readHistory(paths)),

    rulesFile: () => ensureConfigFile(paths),
    addPattern: changing((list: PatternList, pattern: string) => addPattern(paths, list, pattern)),
    removePattern: changing((list: PatternList, pattern: string) => removePattern(paths, list, pattern)),
    setAutoReap: changing((isOn: boolean) => setConfigValue(paths, ['autoReap'], isOn)),

    stopSubagent: changing((id: string) => {
      const hooksInstalled = setup.agents().some((agent) => agent.id === 'claude' && agent.isConnected);
      return stopSubagent(context, id, { hooksInstalled });
    }),
    claimNotice: (notice: SubagentNotice) => claimNotice(context, notice),
    lifecycleContract: () => lifecycleContract(loadConfig(paths)),
  };
}
