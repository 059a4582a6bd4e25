import * as vscode from 'vscode';
import type { SubagentNotice } from '../../reaper/subagents/types';
import type { App, CommandHandler } from '../app';
import { flash, notify, runs, withProgress, yieldToFocusedWindow } from '../ui/notify';
import { subjectsOf } from '../ui/rows';
import { readSetting, silence } from '../ui/settings';

export function register(app: App): void {
  app.addCommands({ openTranscript, stopSubagent, copyLifecycleContract });
  app.onEvent((event) => event.type === 'notice' && app.inBackground(announce(app, event.notice)));
}

async function announce(app: App, notice: SubagentNotice): Promise<void> {
  if (!readSetting('notifyOnSubagents')) return;
  await yieldToFocusedWindow();
  if (!(await app.call('claimNotice', notice))) return;
  notify('warning', notice.message, {
    'Show Subagents': runs('orphans.focus'),
    "Don't Show Again": () => silence('notifyOnSubagents'),
  });
}

const openTranscript: CommandHandler = async (app, row) => {
  const [placeHolder, ifNone] = ['Whose transcript should be opened?', 'There are no subagents.'];
  const subagent = (await subjectsOf(app, { action: 'openTranscript', placeHolder, ifNone }, row))[0]?.subagent;
  // Not openTextDocument, which would copy the file into the extension host and refuses one over 50 MB.
  if (subagent) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(subagent.transcript));
};

const stopSubagent: CommandHandler = async (app, row) => {
  const [placeHolder, ifNone] = ['Which subagent should stop, with its subtree?', 'No subagent is running.'];
  const subagent = (await subjectsOf(app, { action: 'stopSubagent', placeHolder, ifNone }, row))[0]?.subagent;
  if (!subagent) return;
  const { outcome, message, warnings } = await withProgress(app.call('stopSubagent', subagent.id));
  if (outcome === 'needs-hooks') notify('warning', message, { 'Connect Agent…': runs('connectAgent') });
  else notify(warnings.length > 0 ? 'warning' : 'info', [message, ...warnings.slice(0, 1)].join(' '));
};

async function copyLifecycleContract(app: App): Promise<void> {
  await vscode.env.clipboard.writeText(await app.call('lifecycleContract'));
  flash("Copied the lifecycle contract. Paste it into a subagent's instructions.");
}
