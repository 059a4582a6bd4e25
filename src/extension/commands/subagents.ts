import * as vscode from 'vscode';
import type { App } from '../app';
import { flash, notify, runs, withProgress } from '../ui/notify';
import { subjectOf, type RowRef } from './rows';

export async function openTranscript(app: App, row?: RowRef): Promise<void> {
  const subagent = (await subjectOf(app, row, 'openTranscript', 'Whose transcript should be opened?'))?.subagent;
  // Not openTextDocument, which would copy the file into the extension host and refuses one over 50 MB.
  if (subagent) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(subagent.transcript));
}

export async function stopSubagent(app: App, row?: RowRef): Promise<void> {
  const subagent = (await subjectOf(app, row, 'stopSubagent', 'Which subagent should stop, with its subtree?'))
    ?.subagent;
  if (!subagent) return;
  const { outcome, message, warnings } = await withProgress(app.call('stopSubagent', subagent.id));
  if (outcome === 'needs-hooks') notify('warning', message, { 'Connect Agent…': runs('connectAgent') });
  else notify(warnings.length > 0 ? 'warning' : 'info', [message, ...warnings.slice(0, 1)].join(' '));
}

export async function copyLifecycleContract(app: App): Promise<void> {
  await vscode.env.clipboard.writeText(await app.call('lifecycleContract'));
  flash("Copied the lifecycle contract. Paste it into a subagent's instructions.");
}
