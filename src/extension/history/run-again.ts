import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { ask, flash, notify } from '../ui/notify';
import { caveatsOf, textToType, type Rerun } from './rerun';

/** For a shell that never says when it is ready. */
const START_UP_MS = 3000;

/** Types the command into a new terminal, and leaves Enter to the person. */
export async function runAgain(rerun: Rerun): Promise<void> {
  const obstacle = await obstacleToFolder(rerun);
  if (rerun.isTitle) {
    const message = `The command that started ${rerun.name} is not known.`;
    const detail = `It had renamed itself to "${textToType(rerun)}", which would not start it.`;
    if (obstacle !== undefined) notify('warning', `${message} ${detail}`, { OK: () => undefined });
    else if (await ask({ message, detail }, 'Open a Terminal in Its Folder')) {
      vscode.window.createTerminal({ cwd: rerun.cwd }).show();
    }
    return;
  }
  const detail = 'Its command can be typed into a terminal in the default folder, where it may do something else.';
  if (obstacle !== undefined && !(await ask({ message: obstacle, detail }, 'Type It There'))) return;
  // Other extensions send a new terminal a line of their own, such as Python's activation, whose Enter would run ours.
  // They leave alone one that was created hidden.
  const cwd = obstacle === undefined ? rerun.cwd : undefined;
  const terminal = vscode.window.createTerminal({ cwd, hideFromUser: true });
  terminal.show();
  await untilPrompt(terminal);
  if (terminal.exitStatus) return;
  terminal.sendText(textToType(rerun), false);

  const caveats = caveatsOf(rerun);
  if (caveats.length > 0) {
    notify('warning', `Check the command before you press Enter. ${caveats.join(' ')}`, { OK: () => undefined });
  } else flash('Typed the command. Enter runs it.');
}

async function obstacleToFolder({ name, cwd }: Rerun): Promise<string | undefined> {
  if (cwd === undefined) return `The folder of ${name} was not recorded.`;
  if (cwd.includes('${')) return `The editor would take part of ${cwd} for a variable, and open another folder.`;
  const stats = await fs.stat(cwd).catch(() => undefined);
  return stats?.isDirectory() ? undefined : `${name} ran in ${cwd}, which is gone.`;
}

/** What is typed sooner could be taken as the answer to a question that the shell's start-up files ask. */
function untilPrompt(terminal: vscode.Terminal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, START_UP_MS);
    const listener = vscode.window.onDidChangeTerminalShellIntegration(
      (event) => event.terminal === terminal && finish(),
    );
    function finish(): void {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    }
  });
}
