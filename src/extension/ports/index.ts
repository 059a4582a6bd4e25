// Who Has This Port…
import os from 'node:os';
import * as vscode from 'vscode';
import { processTarget, type Target } from '../../api/presenting';
import type { App } from '../app';
import { endTargets } from '../killing';
import { explanationText } from '../reading/text';
import { heldDetails } from '../ui/details';
import { notify, runs, withProgress, type Buttons } from '../ui/notify';
import { whileStill } from '../ui/stillness';
import { inert } from '../ui/words';
import { choiceOfPublished, choicesOf, freeMessage, heldMessage, publishedMessage } from './text';
import { choicesForTyped } from './typed';

/** A server's workers share its port, and there can be dozens. */
const MAX_EXPLAINED = 4;

export function register(app: App): void {
  app.addCommands({ whoHasPort });
}

async function whoHasPort(app: App): Promise<void> {
  const port = await whileStill(() => pickPort(app));
  if (port === undefined) return;
  const { message, kill } = await report(app, port);
  notify('info', message, kill ?? { 'Try Another Port': runs('whoHasPort') });
}

/** From a fresh look, since the list may have been open for long. A free port opens no report, but revises one. */
async function report(
  app: App,
  port: number,
  { isRevision = false } = {},
): Promise<{ message: string; kill?: Buttons }> {
  const title = `Port ${port}`;
  const lookAgain = () => report(app, port, { isRevision: true });
  const { listeners, published } = await withProgress(app.call('portsInUse'));
  const [first, ...others] = listeners.filter((each) => each.port === port);
  const publisher = published.find((each) => each.port === port);
  async function show(message: string, texts: string[], targets: Target[]) {
    const kill = { 'Kill…': () => endTargets(app, targets, { mustAsk: true }).then(lookAgain) };
    await app.showDocument(title, [message, ...texts].join('\n\n'), {
      buttons: { ...kill, 'Look Again': lookAgain },
      isRevision,
    });
    return { message, kill };
  }
  if (publisher) {
    return show(
      publishedMessage(publisher),
      [heldDetails(publisher.held)],
      [{ kind: 'container', id: publisher.container.id }],
    );
  }
  if (!first) {
    const message = freeMessage(port, os.hostname());
    await app.showDocument(title, message, { buttons: { 'Look Again': lookAgain }, isRevision: true });
    return { message };
  }
  const holders = [first, ...others].map(({ process: { pid, start } }) => ({ pid, start }));
  const explained = holders.slice(0, MAX_EXPLAINED).map(({ pid }) => app.call('explain', pid, { isExact: true }));
  const texts = (await withProgress(Promise.all(explained))).map(explanationText);
  return show(heldMessage([first, ...others]), texts, holders.map(processTarget));
}

/** Lists the ports in use as soon as they are known, and takes any other that is typed. */
function pickPort(app: App): Promise<number | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { port?: number }>();
  const placeholder = 'Type a port, paste an error, or choose a port that is in use';
  Object.assign(picker, { placeholder, busy: true });
  let inUse: ReturnType<typeof choicesOf> = [];

  function update(): void {
    picker.items = choicesForTyped(picker.value, inUse).map(({ description, detail, ...choice }) => ({
      ...choice,
      description: inert(description),
      detail: detail && inert(detail),
      alwaysShow: true,
    }));
  }

  return new Promise<number | undefined>((resolve, reject) => {
    picker.onDidChangeValue(update);
    picker.onDidAccept(() => {
      // After a paste, Enter can come before the choices for it are drawn.
      const choices = choicesForTyped(picker.value, inUse);
      const { port } = choices.find((each) => each.port === picker.selectedItems[0]?.port) ?? choices[0] ?? {};
      if (port !== undefined) resolve(port);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
    app.call('portsInUse').then(({ listeners, published }) => {
      inUse = [...choicesOf(listeners), ...published.map(choiceOfPublished)].sort((a, b) => a.port - b.port);
      picker.busy = false;
      update();
    }, reject);
  }).finally(() => picker.dispose());
}
