// The commands that reorder the tree, or unfold it to a row.
import * as vscode from 'vscode';
import type { App } from '../app';
import { flash, VIEW_ID } from '../ui/notify';
import { readSetting, writeSetting } from '../ui/settings';
import { whileStill } from '../ui/stillness';
import type { Row } from './node';
import type { SortBy } from './order';
import { OrphanTree } from './provider';
import type { Spotlight } from './spotlight';

const ORDERS: { sortBy: SortBy; label: string; hint: string }[] = [
  { sortBy: 'memory', label: 'Memory', hint: 'largest first' },
  { sortBy: 'cpu', label: 'CPU', hint: 'busiest first' },
  { sortBy: 'age', label: 'Age', hint: 'oldest first' },
  { sortBy: 'idle', label: 'Idle Time', hint: 'longest idle first' },
  { sortBy: 'name', label: 'Name', hint: 'A to Z' },
];

export function addNavigation(app: App, tree: OrphanTree, treeView: vscode.TreeView<Row>): void {
  async function show(spotlight: Spotlight, ifNone: string): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    await app.call('refresh');
    // A redraw would replace the rows while the editor walks down to them.
    await whileStill(async () => {
      const [first, ...others] = (await app.call('pathsTo', spotlight)).flatMap((path) => tree.rowAt(path) ?? []);
      for (const row of others) await treeView.reveal(row, { select: false, expand: true });
      if (first) await treeView.reveal(first, { select: true, focus: true, expand: true });
      else flash(ifNone);
    });
  }

  app.addCommands({
    sort,
    showLargest: () => show({ kind: 'largest' }, 'No process is listed.'),
    // A notice passes the id of the subagent that it is about.
    showSubagents: (_, subagent) => show({ kind: 'subagents', first: subagent?.id }, 'No subagent is running.'),
  });
}

async function sort(): Promise<void> {
  const current = readSetting('sortBy');
  const items = ORDERS.map((order) => ({
    ...order,
    description: order.sortBy === current ? `${order.hint} (current)` : order.hint,
  }));
  const picked = await whileStill(async () => vscode.window.showQuickPick(items, { placeHolder: 'Sort the rows by' }));
  if (picked) await writeSetting('sortBy', picked.sortBy);
}
