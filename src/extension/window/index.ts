import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { App } from '../app';

/** Makes this window a session that owns what its terminals and extension host start. Resolves to its key. */
export async function register(app: App): Promise<string> {
  const { context } = app;
  // Starting a thread is the longest single step of activation, so it gets a turn of the event loop to itself.
  await setImmediate();
  const { key, terminalEnv, hostEnv } = await app.call('openWindow', localFolders()[0]);

  // The collection reaches only terminals, and process.env only the host's children.
  const collection = context.environmentVariableCollection;
  collection.description = 'Marks what this window starts, so that its leftovers can be found';
  for (const [name, value] of Object.entries(terminalEnv)) collection.replace(name, value);
  Object.assign(process.env, hostEnv);

  const note = async (terminals: readonly vscode.Terminal[]) => {
    const pids = (await Promise.all(terminals.map(async (terminal) => terminal.processId))).filter(isPid);
    if (pids.length > 0) await app.call('noteTerminals', pids);
  };
  // After a reload the surviving terminals arrive as newly opened ones.
  context.subscriptions.push(vscode.window.onDidOpenTerminal((terminal) => app.inBackground(note([terminal]))));
  app.inBackground(note(vscode.window.terminals));
  return key;
}

/** An extension's pseudoterminal reports -1. */
const isPid = (pid: number | undefined): pid is number => pid !== undefined && pid > 0;

export const localFolders = (): string[] =>
  (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
