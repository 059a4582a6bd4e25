import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { SessionKind } from '../agents/types';
import { messageOf } from '../text/errors';
import { announceSubagents, offerToConnect, settleSchedule } from './announcements';
import type { App } from './app';
import { startSweepTimer, sweepOnOpen } from './automatic-sweeps';
import { registerCommands } from './commands';
import { failureView } from './model/failure';
import { createScanner } from './scanner';
import { createDisplay, type Display } from './ui/display';
import { registerDocuments } from './ui/documents';
import { followUnsavedRules } from './unsaved-rules';
import { localFolders, openWindowSession } from './window-session';
import type { WindowState, WorkerEvent } from './worker/protocol';

let shutDown: (() => Promise<void>) | undefined;

/** Returns before anything is read. What it returns is for the editor suite, and is no API. */
export function activate(context: vscode.ExtensionContext) {
  const { subscriptions } = context;
  const log = vscode.window.createOutputChannel('Orphan Reaper', { log: true });
  const display = createDisplay(subscriptions, async (id) => (await app.call('subjects', [id]))[0]?.details);
  const scanner = createScanner({
    distFolder: context.asAbsolutePath('dist'),
    windowState: () => windowState(display),
    onEvent,
    onCrash(error) {
      log.error(error);
      display.show(failureView(error.message));
    },
  });
  const app: App = {
    call: scanner.call,
    log,
    showDocument: registerDocuments(subscriptions),
    inBackground: (work) => void work.catch((error: unknown) => log.error(messageOf(error))),
  };

  const kindsSeen = new Set<SessionKind>();
  function onEvent(event: WorkerEvent): void {
    if (event.type === 'notice') {
      app.inBackground(announceSubagents(app, event.notice));
      return;
    }
    display.show(event.view);
    for (const kind of event.view.kindsSeen.filter((seen) => !kindsSeen.has(seen))) {
      kindsSeen.add(kind);
      app.inBackground(offerToConnect(app, kind));
    }
  }

  subscriptions.push(log, ...registerCommands(app), ...startSweepTimer(app), ...followWindow(app, display));
  subscriptions.push(...followUnsavedRules(app));
  // Starting a thread is the longest single step here, so it gets a turn of the event loop to itself.
  const session = setImmediate().then(() => openWindowSession(app, context));
  const started = startUp(app, session);
  app.inBackground(session);
  app.inBackground(started);
  shutDown = async () => {
    await session.then((key) => app.call('closeWindow', key)).catch(() => undefined);
    await scanner.stop();
  };
  return { tree: display.tree, treeView: display.treeView, started };
}

export const deactivate = (): Promise<void> | undefined => shutDown?.();

async function startUp(app: App, session: Promise<string>): Promise<void> {
  // A window that cannot record itself can still scan.
  await Promise.allSettled([session]);
  await app.call('refresh');
  app.inBackground(app.call('refreshRuntime'));
  app.inBackground(settleSchedule(app));
  await sweepOnOpen(app);
}

function windowState({ treeView }: Display): WindowState {
  const { focused, active } = vscode.window.state;
  const [atWork, otherwise] = treeView.visible ? (['watching', 'visible'] as const) : (['hidden', 'away'] as const);
  return { folders: localFolders(), attention: focused && active ? atWork : otherwise };
}

function followWindow(app: App, display: Display): vscode.Disposable[] {
  const update = () => app.inBackground(app.call('updateWindow', windowState(display)));
  return [
    display.treeView.onDidChangeVisibility(update),
    vscode.window.onDidChangeWindowState(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (uri.path.endsWith('/config.json')) app.inBackground(app.call('refresh'));
    }),
  ];
}
