import * as vscode from 'vscode';
import { messageOf } from '../text/errors';
import type { App, RowRef } from './app';
import * as clearing from './clearing/index';
import * as connecting from './connecting';
import * as explorer from './explorer';
import * as history from './history';
import * as killing from './killing';
import * as leftovers from './leftovers';
import * as parking from './parking/index';
import * as ports from './ports';
import * as reading from './reading';
import * as rules from './rules';
import * as scheduling from './scheduling';
import * as selfTest from './self-test';
import * as sessions from './sessions';
import * as subagents from './subagents';
import * as sweeping from './sweeping';
import * as tree from './tree';
import { registerDocuments } from './ui/documents';
import { notifyOfError } from './ui/notify';
import * as window from './window';
import { createClient } from './worker/client';
import type { WorkerEvent } from './worker/protocol';

const FEATURES: { register(app: App): unknown }[] = [
  killing,
  sessions,
  parking,
  clearing,
  sweeping,
  leftovers,
  rules,
  reading,
  ports,
  subagents,
  connecting,
  scheduling,
  selfTest,
];

let shutDown: (() => Promise<void>) | undefined;

/** Returns before anything is read. What it returns is for the editor suite, and is no API. */
export function activate(context: vscode.ExtensionContext) {
  const log = vscode.window.createOutputChannel('Orphan Reaper', { log: true });
  const events = new vscode.EventEmitter<WorkerEvent>();
  // A worker that is started again after a crash must be told which window is its own.
  let windowKey: string | undefined;
  const worker = createClient(
    context.asAbsolutePath('dist'),
    () => ({ ...view.windowState(), isExploring: table.isShowing(), windowKey }),
    (event) => events.fire(event),
  );
  events.event((event) => event.type === 'crash' && log.error(event.message));
  context.subscriptions.push(log, events);

  const app: App = {
    context,
    call: worker.call,
    onEvent: events.event,
    log,
    showDocument: registerDocuments(context.subscriptions),
    selection: () => (view.treeView.visible ? view.treeView.selection : []),
    inBackground: (work) => void work.catch((error: unknown) => log.error(messageOf(error))),
    // A window that cannot record itself can still scan.
    scanned: Promise.resolve().then(async () => {
      await Promise.allSettled([session]);
      await app.call('refresh');
      app.inBackground(app.call('refreshRuntime'));
    }),
    addCommands(commands) {
      for (const [name, run] of Object.entries(commands)) {
        const handle = async (row?: RowRef, selection?: RowRef[]): Promise<void> => {
          try {
            view.tree.catchUp();
            await run(app, row, selection);
          } catch (error) {
            log.error(`${name}: ${messageOf(error)}`);
            notifyOfError(error);
          }
        };
        context.subscriptions.push(vscode.commands.registerCommand(`orphanReaper.${name}`, handle));
      }
    },
  };
  const view = tree.register(app);
  const table = explorer.register(app);
  const ended = history.register(app);
  const session = window.register(app);
  const started = Promise.all(FEATURES.map((feature) => feature.register(app)));
  app.inBackground(session.then((key) => (windowKey = key)));
  app.inBackground(started);
  shutDown = async () => {
    await session.then((key) => app.call('closeWindow', key)).catch(() => undefined);
    await worker.stop();
  };
  return { ...view, history: ended, started };
}

export const deactivate = (): Promise<void> | undefined => shutDown?.();
