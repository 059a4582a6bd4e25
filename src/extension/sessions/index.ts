// What can be done with a live session.
import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
import type { App, CommandHandler } from '../app';
import { endTargets } from '../killing';
import { flash, notify } from '../ui/notify';
import { isSecondClick, subjectsOf, targetsOf } from '../ui/rows';

const ifNone = 'No agent session is running.';

export function register(app: App): void {
  app.addCommands({ showTerminal, endSession });
}

const showTerminal: CommandHandler = async (app, row) => {
  const placeHolder = 'Whose terminal should be shown?';
  const [subject] = await subjectsOf(app, { action: 'showTerminal', placeHolder, ifNone }, row);
  const owner = subject?.session?.owner ?? subject?.program;
  if (owner) await showTerminalOf(app, { owner });
};

/** Shows the terminal of this window that a session's owner, or any other process, runs in. */
export async function showTerminalOf(app: App, { owner }: { owner: Identity }): Promise<void> {
  const lineage = await app.call('lineage', owner);
  const { terminals } = vscode.window;
  const shells = await Promise.all(terminals.map(async (terminal) => terminal.processId));
  const terminal = terminals[shells.findIndex((pid) => pid !== undefined && lineage.includes(pid))];
  if (terminal) terminal.show();
  else if (lineage.length === 0) flash('It has ended.');
  else notify('info', 'No terminal of this window is known to run it.');
}

const endSession: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const asking = {
    action: 'endSession',
    placeHolder: 'Which sessions should end?',
    canPickMany: true,
    ifNone,
  } as const;
  await endTargets(app, targetsOf('endSession', await subjectsOf(app, asking, row, selection)));
};
