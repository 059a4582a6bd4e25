import * as vscode from 'vscode';
import { noteDrawing } from '../ui/stillness';
import { tooltipOf, treeItemOf } from '../ui/tree-item';
import { inert } from '../ui/words';
import type { Fact, HistoryItem } from './items';

const OLDER = 'older';

export class HistoryTree implements vscode.TreeDataProvider<Fact | HistoryItem> {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private rows: (Fact | HistoryItem)[] = [];

  show(items: HistoryItem[], total: number): void {
    const left = total - items.length;
    const older = { id: OLDER, label: 'Show older', description: `${left} more`, icon: { codicon: 'ellipsis' } };
    this.rows = left > 0 ? [...items, older] : items;
    this.changes.fire(undefined);
  }

  getChildren(row?: Fact | HistoryItem): (Fact | HistoryItem)[] {
    noteDrawing();
    if (!row) return this.rows;
    return 'facts' in row ? row.facts : [];
  }

  getParent(row: Fact | HistoryItem): Fact | HistoryItem | undefined {
    return this.rows.find((each) => 'facts' in each && each.facts.includes(row));
  }

  getTreeItem(row: Fact | HistoryItem): vscode.TreeItem {
    const { id, label, description, icon } = row;
    const { None, Collapsed } = vscode.TreeItemCollapsibleState;
    const item = 'facts' in row ? row : undefined;
    return Object.assign(
      treeItemOf({ id, icon, label: inert(label), description: description && inert(description) }),
      {
        tooltip: tooltipOf(item?.details ?? description ?? label),
        contextValue: item && (item.rerun ? 'details runAgain' : 'details'),
        collapsibleState: item ? Collapsed : None,
        command: id === OLDER ? { command: 'orphanReaper.history.showOlder', title: label } : undefined,
      },
    );
  }

  dispose(): void {
    this.changes.dispose();
  }
}
