import * as vscode from 'vscode';
import type { App } from '../app';
import { confirm, flash, notify, runs } from '../ui/notify';
import { subjectOf, type RowRef } from './rows';

export async function protect(app: App, row?: RowRef): Promise<void> {
  const program = (await subjectOf(app, row, 'protect', 'Which program should never be touched?'))?.program;
  if (program) {
    await addRule(app, 'protect', program.pattern, `Protected "${program.pattern}": it will never be touched.`);
  }
}

export async function alwaysReap(app: App, row?: RowRef): Promise<void> {
  const program = (await subjectOf(app, row, 'alwaysReap', 'Which program should be ended once ownerless?'))?.program;
  if (!program) return;
  const detail = `Sweeps will end every process that matches "${program.pattern}" once it has no owner, without asking. One that was detached on purpose or has clients is still left for your review.`;
  if (!(await confirm({ message: `Always reap ${program.name}?`, detail }, 'Always Reap'))) return;
  await addRule(app, 'allow', program.pattern, `Sweeps now end "${program.pattern}" once it has no owner.`);
}

async function addRule(app: App, list: 'protect' | 'allow', pattern: string, message: string): Promise<void> {
  const isNew = await app.call('addPattern', list, pattern);
  const undo = () => app.call('removePattern', list, pattern);
  notify('info', message, { ...(isNew && { Undo: undo }), 'Open Rules': runs('openRules') });
}

export async function pauseSweeps(app: App): Promise<void> {
  await app.call('setAutoReap', false);
  flash('Automatic sweeps are paused: in every window, in hooks and on the schedule.');
}

export async function resumeSweeps(app: App): Promise<void> {
  await app.call('setAutoReap', true);
  flash('Automatic sweeps are on.');
}

export async function openRules(app: App): Promise<void> {
  const document = await vscode.workspace.openTextDocument(await app.call('rulesFile'));
  await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, 'jsonc'));
}
