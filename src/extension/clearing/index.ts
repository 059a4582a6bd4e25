// Clear Folder…
import * as vscode from 'vscode';
import type { App, CommandHandler } from '../app';
import { endTargets } from '../killing';
import { notify, withProgress } from '../ui/notify';
import { whileStill } from '../ui/stillness';
import { atMost, folderName, inert } from '../ui/words';

export function register(app: App): void {
  app.addCommands({ clearFolder });
}

const clearFolder: CommandHandler = async (app) => {
  const chosen = await whileStill(() => pickFolder(app));
  if (chosen === undefined) return;
  const { folder, targets, passedOver } = await withProgress(app.call('chooseToClear', chosen));
  const message = `Clear ${folder}? No file is deleted.`;
  if (targets.length > 0) {
    await endTargets(app, targets, { mustAsk: true, framing: { message, button: 'Clear Folder', passedOver } });
  } else notify('info', [`Nothing in ${folder} is to be ended.`, ...atMost(passedOver, 3)].join(' '));
};

/** The folders that something works in, since a deleted one cannot be browsed to. */
async function pickFolder(app: App): Promise<string | undefined> {
  await app.call('refresh');
  const other = { label: 'Another folder…', folder: undefined, alwaysShow: true };
  const items = (await app.call('foldersInUse')).map((folder) => ({
    folder,
    label: inert(folderName(folder)),
    description: inert(folder),
  }));
  const picked = await vscode.window.showQuickPick([...items, other], {
    placeHolder: 'Park or end all that works in which folder?',
    matchOnDescription: true,
  });
  if (picked !== other) return picked?.folder;
  return (
    await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false, openLabel: 'Clear…' })
  )?.[0]?.fsPath;
}
