import * as vscode from 'vscode';

/** Those that affect killing have `machine` scope in the manifest, so a workspace cannot set them. */
interface Settings {
  sweepOnOpen: boolean;
  sweepIntervalMinutes: number;
  notifyOnSweep: boolean;
  notifyOnSubagents: boolean;
  notifyOnLeftovers: boolean;
}

export type NoticeSetting = 'notifyOnSweep' | 'notifyOnSubagents' | 'notifyOnLeftovers';

const SECTION = 'orphanReaper';

export const readSetting = <Name extends keyof Settings>(name: Name): Settings[Name] | undefined =>
  vscode.workspace.getConfiguration(SECTION).get<Settings[Name]>(name);

export const silence = (name: NoticeSetting): Thenable<void> =>
  vscode.workspace.getConfiguration(SECTION).update(name, false, vscode.ConfigurationTarget.Global);

export const onSettingChange = (name: keyof Settings, listener: () => void): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`${SECTION}.${name}`)) listener();
  });
