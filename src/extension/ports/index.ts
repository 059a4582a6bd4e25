// Who Has This Port…
import os from 'node:os';
import * as vscode from 'vscode';
import type { App } from '../app';
import { killProcesses } from '../killing';
import { explanationText } from '../reading/text';
import { notify, runs, withProgress } from '../ui/notify';
import { whileStill } from '../ui/stillness';
import { inert } from '../ui/words';
import { choicesOf, freeMessage, heldMessage, portIn } from './text';

/** A server's workers share its port, and there can be dozens. */
const MAX_EXPLAINED = 4;

export function register(app: App): void {
  app.addCommands({ whoHasPort });
}

async function whoHasPort(app: App): Promise<void> {
  const port = await whileStill(() => pickPort(app));
  if (port === undefined) return;
  // The list may have been open for long.
  const [first, ...others] = (await withProgress(app.call('listeners'))).filter((each) => each.port === port);
  if (!first) {
    notify('info', freeMessage(port, os.hostname()), { 'Try Another Port': runs('whoHasPort') });
    return;
  }
  const holders = [first, ...others].map(({ process: { pid, start } }) => ({ pid, start }));
  const explained = holders.slice(0, MAX_EXPLAINED).map(({ pid }) => app.call('explain', pid, { isExact: true }));
  const message = heldMessage([first, ...others]);
  const texts = (await withProgress(Promise.all(explained))).map(explanationText);
  await app.showDocument(`Port ${port}`, [message, ...texts].join('\n\n'));
  notify('info', message, { 'Kill…': () => killProcesses(app, holders, { mustAsk: true }) });
}

/** Lists the ports in use as soon as they are known, and takes any other that is typed. */
function pickPort(app: App): Promise<number | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { port: number }>();
  const placeholder = 'Type a port, or choose one that is in use';
  Object.assign(picker, { placeholder, busy: true, matchOnDescription: true, matchOnDetail: true });
  let inUse: typeof picker.items = [];

  /** The typed port is on top, so that Enter on 80 never answers for 8080. */
  function update(): void {
    const typed = portIn(picker.value);
    if (typed === undefined) {
      picker.items = inUse;
      return;
    }
    const exact = inUse.find(({ port }) => port === typed) ?? {
      port: typed,
      label: `:${typed}`,
      description: 'Look it up',
    };
    const longer = inUse.filter(({ port }) => port !== typed && String(port).startsWith(String(typed)));
    picker.items = [exact, ...longer].map((item) => ({ ...item, alwaysShow: true }));
  }

  return new Promise<number | undefined>((resolve, reject) => {
    picker.onDidChangeValue(update);
    picker.onDidAccept(() => {
      const port = picker.selectedItems[0]?.port ?? portIn(picker.value);
      if (port !== undefined) resolve(port);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    app.call('listeners').then((listeners) => {
      inUse = choicesOf(listeners).map((item) => ({
        ...item,
        description: inert(item.description),
        detail: inert(item.detail),
      }));
      picker.busy = false;
      update();
    }, reject);
  }).finally(() => picker.dispose());
}
