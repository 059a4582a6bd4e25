// The Process Explorer's tab. The worker builds its table, and the page in `page` draws it.
import os from 'node:os';
import * as vscode from 'vscode';
import type { App, RowRef } from '../app';
import { onAnswer } from '../ui/notify';
import { act, ACTIONS } from './actions';
import { pageHtml } from './html';
import type { Action, Chosen, FromPage, Table, ToPage } from './table';

const VIEW_TYPE = 'orphanReaper.explorer';

export function register(app: App) {
  const { context } = app;
  const dist = vscode.Uri.joinPath(context.extensionUri, 'dist');
  // A remote window scans the remote machine, and sees nothing of the local one.
  const title = vscode.env.remoteName === undefined ? 'Process Explorer' : `Process Explorer (${os.hostname()})`;
  let panel: vscode.WebviewPanel | undefined;
  let isShowing = false;

  const post = (message: ToPage) => void (isShowing && panel?.webview.postMessage(message));

  async function setShowing(isOn: boolean): Promise<void> {
    isShowing = isOn;
    await app.call('updateWindow', { isExploring: isOn });
    if (isOn) await app.call('refresh');
  }

  async function receive(message: FromPage): Promise<void> {
    if (message.type === 'ready') {
      await setShowing(panel?.visible === true);
    } else if (message.type === 'details') {
      const [subject] = await app.call('tableSubjects', [message.id]);
      if (subject) post({ type: 'details', id: message.id, text: subject.details, trend: subject.trend });
    } else {
      await vscode.commands.executeCommand(`${VIEW_TYPE}.${message.action}`, message.chosen);
    }
  }

  /** After a dialog the editor often focuses the frame around the page, where no key does anything. */
  function keepingFocus(action: Promise<void>): Promise<void> {
    const listener = onAnswer(() => panel?.active && panel.reveal());
    return action.finally(() => void listener.dispose());
  }

  function adopt(opened: vscode.WebviewPanel): void {
    // A tab from before a reload comes back only when it is first shown, by which time there may be a newer one.
    panel?.dispose();
    panel = opened;
    const { webview } = opened;
    const uriOf = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.onDidReceiveMessage((message: FromPage) => app.inBackground(receive(message)));
    webview.html = pageHtml({ script: uriOf('explorer.js'), style: uriOf('explorer.css') });
    opened.onDidChangeViewState(() => opened.visible !== isShowing && app.inBackground(setShowing(opened.visible)));
    opened.onDidDispose(() => {
      panel = undefined;
      app.inBackground(setShowing(false));
    });
  }

  app.addCommands({
    openProcessExplorer() {
      if (panel) panel.reveal();
      else adopt(vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active));
    },
  });
  // The page's buttons, its keys and its context menu all come here, with the ids of the selected rows.
  for (const action of Object.keys(ACTIONS) as Action[]) {
    app.addCommands({
      [`explorer.${action}`]: (_: App, chosen?: Partial<RowRef & Chosen>) =>
        keepingFocus(act(app, action, { ids: [], ...chosen })),
    });
  }
  app.onEvent((event) => {
    if (event.type === 'table') post(event);
    if (event.type === 'crash') post({ type: 'table', json: JSON.stringify({ error: event.message } satisfies Table) });
  });
  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (restored) => Promise.resolve(restored).then(adopt),
    }),
  );
  return { isShowing: () => isShowing };
}
