import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { ask, flash, notify } from '../ui/notify';
import { caveatsOf, textToType, type Rerun } from './rerun';

/** For a shell that never says when it is ready. */
const START_UP_MS = 3000;

/** Types the command into a new terminal, and leaves Enter to the person. */
export async function runAgain(rerun: Rerun): Promise<void> {
  const { name, cwd } = rerun;
  const hasFolder = cwd !== undefined && (await fs.stat(cwd).catch(() => undefined))?.isDirectory() === true;
  if (!hasFolder) {
    const message = cwd === undefined ? `The folder of ${name} was not recorded.` : `The folder of ${name} is gone.`;
    const detail = `${cwd === undefined ? '' : `It ran in ${cwd}. `}Its command can be typed into a terminal in the default folder, where it may do something else.`;
    if (!(await ask({ message, detail }, 'Type It There'))) return;
  }
  // Other extensions send a new terminal a line of their own, such as Python's activation, whose Enter would run ours.
  // They leave alone one that was created hidden. A Uri keeps the editor from expanding ${…} in the folder.
  const terminal = vscode.window.createTerminal({
    cwd: hasFolder ? vscode.Uri.file(cwd) : undefined,
    hideFromUser: true,
  });
  terminal.show();
  await untilPrompt(terminal);
  if (terminal.exitStatus) return;
  terminal.sendText(textToType(rerun), false);

  const caveats = caveatsOf(rerun);
  if (caveats.length > 0) {
    notify('warning', `Check the command before you press Enter. ${caveats.join(' ')}`, { OK: () => undefined });
  } else flash('Typed the command. Enter runs it.');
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
