import os from 'node:os';
import * as vscode from 'vscode';
import type { App } from '../app';
import { VIEW_ID, withProgress } from '../ui/notify';
import { onSettingChange, readSetting } from '../ui/settings';
import { shifts } from '../ui/shifts';
import { localFolders } from '../window';
import type { WindowState } from '../worker/protocol';
import { failureView } from './failure';
import { addNavigation } from './navigation';
import type { StatusItem, View } from './node';
import { OrphanTree } from './provider';
import type { Here } from './view';

/** The view and the two status bar items. */
export function register(app: App) {
  const tree: OrphanTree = new OrphanTree(
    async (id) => (await app.call('subjects', [id]))[0]?.tooltip,
    (message) => (treeView.message = message),
  );
  const treeView = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: tree, canSelectMany: true });
  const zombies = createStatusItem('zombies', 'Orphan Reaper: Zombies', 1, `${VIEW_ID}.focus`);
  const subagents = createStatusItem('subagents', 'Orphan Reaper: Subagents', 0, 'orphanReaper.showSubagents');
  // A remote window scans the remote machine, and sees nothing of the local one.
  if (vscode.env.remoteName !== undefined) treeView.description = os.hostname();

  function windowState(): WindowState & Here {
    const { focused, active } = vscode.window.state;
    const [atWork, otherwise] = treeView.visible ? (['watching', 'visible'] as const) : (['hidden', 'away'] as const);
    return {
      folders: localFolders(),
      attention: focused && active ? atWork : otherwise,
      sortBy: readSetting('sortBy'),
    };
  }
  const update = () => app.inBackground(app.call('updateWindow', windowState()));

  function show(view: View): void {
    tree.show(view);
    showStatus(zombies, view.zombies);
    showStatus(subagents, view.subagents);
    void vscode.commands.executeCommand('setContext', 'orphanReaper.paused', view.isPaused);
    void vscode.commands.executeCommand('setContext', 'orphanReaper.scanned', true);
  }

  app.addCommands({ refresh: () => withProgress(app.call('refresh')) });
  addNavigation(app, tree, treeView);
  app.onEvent((event) => {
    if (event.type === 'view') show(event.view);
    else if (event.type === 'history') tree.catchUp();
    else if (event.type === 'crash') show(failureView(event.message));
  });
  app.context.subscriptions.push(
    ...[tree, treeView, zombies, subagents],
    treeView.onDidChangeVisibility(update),
    treeView.onDidChangeVisibility(() => shifts.forget()),
    treeView.onDidExpandElement(({ element }) => shifts.noteFold(element.id, true)),
    treeView.onDidCollapseElement(({ element }) => shifts.noteFold(element.id, false)),
    vscode.window.onDidChangeWindowState(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    onSettingChange('sortBy', () => {
      update();
      app.inBackground(app.call('refresh'));
    }),
    vscode.workspace.onDidSaveTextDocument(
      ({ uri }) => uri.path.endsWith('/config.json') && app.inBackground(app.call('refresh')),
    ),
  );
  return { tree, treeView, windowState };
}

function createStatusItem(id: string, name: string, priority: number, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  return Object.assign(item, { name, command });
}

function showStatus(item: vscode.StatusBarItem, status: StatusItem | undefined): void {
  if (!status) {
    item.hide();
    return;
  }
  item.text = status.text;
  item.tooltip = status.tooltip;
  item.backgroundColor = status.isError ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  item.show();
}
