import * as vscode from 'vscode';
import { messageOf } from '../../text/errors';
import type { App } from '../app';
import { notify, runs } from '../ui/notify';
import { kill, killSessionOrphans, pickAndKill, sweep } from './killing';
import { copyDetails, explain, previewSweep, refresh, showHistory, showLog } from './reading';
import type { RowRef } from './rows';
import { alwaysReap, openRules, pauseSweeps, protect, resumeSweeps } from './rules';
import { connectAgent, disconnectAgent, installSchedule, showSchedule, uninstallSchedule } from './setup';
import { copyLifecycleContract, openTranscript, stopSubagent } from './subagents';

/** Each is `orphanReaper.NAME` in the manifest. */
const COMMANDS: Record<string, (app: App, row?: RowRef, selection?: RowRef[]) => unknown> = {
  refresh,
  sweep,
  previewSweep,
  pickAndKill,
  kill,
  killSessionOrphans,
  protect,
  alwaysReap,
  explain,
  copyDetails,
  pauseSweeps,
  resumeSweeps,
  openRules,
  showHistory,
  showLog,
  connectAgent,
  disconnectAgent,
  installSchedule,
  uninstallSchedule,
  showSchedule,
  openTranscript,
  stopSubagent,
  copyLifecycleContract,
};

export const registerCommands = (app: App): vscode.Disposable[] =>
  Object.entries(COMMANDS).map(([name, run]) =>
    vscode.commands.registerCommand(`orphanReaper.${name}`, async (row?: RowRef, selection?: RowRef[]) => {
      try {
        await run(app, row, selection);
      } catch (error) {
        app.log.error(`${name}: ${messageOf(error)}`);
        // A notification with no button is cut to one line.
        const isAboutRules = messageOf(error).includes('config.json');
        notify(
          'error',
          messageOf(error),
          isAboutRules ? { 'Open Rules': runs('openRules') } : { 'Show Log': runs('showLog') },
        );
      }
    }),
  );
