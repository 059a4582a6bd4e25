// The commands that only show something.
import * as vscode from 'vscode';
import type { Choice } from '../../api/presenting';
import type { App, CommandHandler, RowRef } from '../app';
import { heldDetails } from '../ui/details';
import { flash, withProgress } from '../ui/notify';
import { choicesFor, subjectsOf } from '../ui/rows';
import { whileStill } from '../ui/stillness';
import type { Subject } from '../ui/subject';
import { explanationText, previewText } from './text';

export function register(app: App): void {
  app.addCommands({
    explain,
    copyDetails,
    previewSweep: async () =>
      app.showDocument('Sweep Preview', previewText(await withProgress(app.call('previewSweep')))),
    showLog: () => app.log.show(),
  });
}

const explain: CommandHandler = async (app, row) => {
  const chosen = await (row ? subjectAt(app, row) : whileStill(() => choose(app)));
  if (chosen) await explainSubject(app, chosen);
};

type Explained = Pick<Subject, 'held'> & { program?: Choice };

export async function explainSubject(app: App, { held, program }: Explained): Promise<void> {
  if (held) await app.showDocument(`${held.label} ${held.name.replace(/[^\w.-]/g, '_')}`, heldDetails(held));
  else if (program) await explainProcess(app, program);
}

/** With a start time it is about that very process. A bare PID of a wrapper stands for the program that it runs. */
async function explainProcess(app: App, { pid, start }: Choice): Promise<void> {
  const explanation = await withProgress(app.call('explain', pid, { isExact: start !== undefined }));
  const { process } = explanation;
  if (start !== undefined && process.start !== start) flash('It has ended.');
  else await app.showDocument(`PID ${process.pid}`, explanationText(explanation));
}

const placeHolder = 'Which process should be explained?';

const subjectAt = async (app: App, row: RowRef): Promise<Explained | undefined> =>
  (await subjectsOf(app, { action: 'explain', placeHolder }, row))[0];

async function choose(app: App): Promise<Explained | undefined> {
  const other = { id: '', label: 'Another process…', description: 'by PID', alwaysShow: true };
  const listed = await choicesFor(app, 'explain');
  const picked =
    listed.length > 0
      ? await vscode.window.showQuickPick([...listed, other], { placeHolder, matchOnDescription: true })
      : other;
  if (picked !== other) return picked && subjectAt(app, picked);
  const typed = await vscode.window.showInputBox({
    prompt: 'The PID of the process to explain',
    validateInput: (text) => (/^\s*[1-9]\d{0,9}\s*$/.test(text) ? undefined : 'A PID is a whole number above 0'),
  });
  return typed ? { program: { pid: Number(typed) } } : undefined;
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
