import os from 'node:os';
import * as vscode from 'vscode';
import type { StatusItem } from '../model/status';
import type { View } from '../model/view';
import { VIEW_ID } from './notify';
import { OrphanTree } from './tree';

export type Display = ReturnType<typeof createDisplay>;

/** The view and the two status bar items. */
export function createDisplay(
  subscriptions: vscode.ExtensionContext['subscriptions'],
  detailsOf: (id: string) => Promise<string | undefined>,
) {
  const tree = new OrphanTree(detailsOf);
  const treeView = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: tree, canSelectMany: true });
  const zombies = createStatusItem('zombies', 'Orphan Reaper: Zombies', 1);
  const subagents = createStatusItem('subagents', 'Orphan Reaper: Subagents', 0);
  subscriptions.push(tree, treeView, zombies, subagents);
  // A remote window scans the remote machine, and sees nothing of the local one.
  if (vscode.env.remoteName !== undefined) treeView.title = os.hostname();

  return {
    tree,
    treeView,
    show(view: View): void {
      tree.show(view);
      treeView.message = view.message;
      showStatus(zombies, view.zombies);
      showStatus(subagents, view.subagents);
      void vscode.commands.executeCommand('setContext', 'orphanReaper.paused', view.isPaused);
      void vscode.commands.executeCommand('setContext', 'orphanReaper.scanned', true);
    },
  };
}

function createStatusItem(id: string, name: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  return Object.assign(item, { name, command: `${VIEW_ID}.focus` });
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
