import * as vscode from 'vscode';
import type { App } from '../app';
import { flash, withProgress } from '../ui/notify';
import { choicesFor, clickedIds, GONE, pickIds, subjectOf, type RowRef } from './rows';

export const refresh = (app: App): Thenable<void> => withProgress(app.call('refresh'));

export const previewSweep = async (app: App): Promise<void> =>
  app.showDocument('Sweep Preview', await withProgress(app.call('previewSweep')));

export const showHistory = async (app: App): Promise<void> =>
  app.showDocument('Orphan History', await app.call('history'));

export const showLog = (app: App): void => app.log.show();

export async function explain(app: App, row?: RowRef): Promise<void> {
  const pid = await choosePid(app, row);
  if (pid !== undefined) await app.showDocument(`PID ${pid}`, await withProgress(app.call('explain', pid)));
}

async function choosePid(app: App, row: RowRef | undefined): Promise<number | undefined> {
  const placeHolder = 'Which process should be explained?';
  if (row) return (await subjectOf(app, row, 'explain', placeHolder))?.pid;
  const other = { id: '', label: 'Another process…', description: 'by PID', alwaysShow: true };
  const listed = await choicesFor(app, 'explain');
  const picked =
    listed.length > 0
      ? await vscode.window.showQuickPick([...listed, other], { placeHolder, matchOnDescription: true })
      : other;
  if (picked !== other) return picked && choosePid(app, picked);
  const typed = await vscode.window.showInputBox({
    prompt: 'The PID of the process to explain',
    validateInput: (text) => (/^\s*[1-9]\d{0,9}\s*$/.test(text) ? undefined : 'A PID is a whole number above 0'),
  });
  return typed ? Number(typed) : undefined;
}

export async function copyDetails(app: App, row?: RowRef, selection?: RowRef[]): Promise<void> {
  const ids = row ? clickedIds(row, selection) : await pickIds(app, 'copyDetails', 'Whose details should be copied?');
  if (ids.length === 0) return;
  const subjects = await app.call('subjects', ids);
  if (subjects.length === 0) {
    flash(GONE);
    return;
  }
  await vscode.env.clipboard.writeText(subjects.map(({ details }) => details).join('\n\n'));
  flash('Copied the details.');
}
