// The commands that only show something.
import * as vscode from 'vscode';
import type { App, CommandHandler, RowRef } from '../app';
import { flash, withProgress } from '../ui/notify';
import { choicesFor, subjectsOf } from '../ui/rows';
import { whileStill } from '../ui/stillness';
import { explanationText, historyText, MAX_HISTORY_ENTRIES, previewText } from './text';

export function register(app: App): void {
  app.addCommands({
    explain,
    copyDetails,
    previewSweep: async () =>
      app.showDocument('Sweep Preview', previewText(await withProgress(app.call('previewSweep')))),
    showHistory: async () =>
      app.showDocument('Orphan History', historyText(await app.call('history', MAX_HISTORY_ENTRIES))),
    showLog: () => app.log.show(),
  });
}

const explain: CommandHandler = async (app, row) => {
  const pid = await whileStill(() => choosePid(app, row));
  if (pid !== undefined) await explainProcess(app, { pid });
};

/** Given a start time, it never describes a later process that has got the same PID. */
export async function explainProcess(app: App, { pid, start }: { pid: number; start?: number }): Promise<void> {
  const explanation = await withProgress(app.call('explain', pid));
  if (start !== undefined && explanation.process.start !== start) flash('It has ended.');
  else await app.showDocument(`PID ${pid}`, explanationText(explanation));
}

async function choosePid(app: App, row: RowRef | undefined): Promise<number | undefined> {
  const placeHolder = 'Which process should be explained?';
  if (row) return (await subjectsOf(app, { action: 'explain', placeHolder }, row))[0]?.pid;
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

const copyDetails: CommandHandler = async (app, ...rows) => {
  const subjects = await subjectsOf(
    app,
    { action: 'copyDetails', placeHolder: 'Whose details should be copied?' },
    ...rows,
  );
  if (subjects.length === 0) return;
  await vscode.env.clipboard.writeText(subjects.map(({ details }) => details).join('\n\n'));
  flash('Copied the details.');
};
