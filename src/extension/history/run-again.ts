import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { ask, flash, notify } from '../ui/notify';
import { openTerminal } from '../ui/terminal';
import { caveatsOf, textToType, type Rerun } from './rerun';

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
  const terminal = await openTerminal({ cwd: obstacle === undefined ? rerun.cwd : undefined });
  if (!terminal) return;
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
