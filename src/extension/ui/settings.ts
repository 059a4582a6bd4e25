import * as vscode from 'vscode';
import type { SortBy } from '../tree/order';

/** Those that affect killing have `machine` scope in the manifest, so a workspace cannot set them. */
interface Settings {
  sweepOnOpen: boolean;
  sweepIntervalMinutes: number;
  notifyOnSweep: boolean;
  notifyOnSubagents: boolean;
  notifyOnLeftovers: boolean;
  notifyOnRunaways: boolean;
  sortBy: SortBy;
}

export type NoticeSetting = 'notifyOnSweep' | 'notifyOnSubagents' | 'notifyOnLeftovers' | 'notifyOnRunaways';

const SECTION = 'orphanReaper';

export const readSetting = <Name extends keyof Settings>(name: Name): Settings[Name] | undefined =>
  vscode.workspace.getConfiguration(SECTION).get<Settings[Name]>(name);

export const writeSetting = <Name extends keyof Settings>(name: Name, value: Settings[Name]): Thenable<void> =>
  vscode.workspace.getConfiguration(SECTION).update(name, value, vscode.ConfigurationTarget.Global);

export const silence = (name: NoticeSetting): Thenable<void> => writeSetting(name, false);

export const onSettingChange = (name: keyof Settings, listener: () => void): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`${SECTION}.${name}`)) listener();
  });
