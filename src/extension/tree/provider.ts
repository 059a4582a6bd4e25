import * as vscode from 'vscode';
import { shifts } from '../ui/shifts';
import { drawWhenAllowed, noteDrawing } from '../ui/stillness';
import { tooltipOf, treeItemOf } from '../ui/tree-item';
import type { Row, View } from './node';
import { createRowCache } from './row-cache';

export class OrphanTree implements vscode.TreeDataProvider<Row> {
  private readonly changes = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly rows = createRowCache();
  private minute: number | undefined;

  constructor(private readonly detailsOf: (id: string) => Promise<string | undefined>) {}

  show({ levels, minute, message }: View): void {
    drawWhenAllowed(() => {
      shifts.noteView({ levels, message });
      const changed = this.rows.update(levels, minute !== this.minute);
      this.minute = minute;
      if (changed?.length === 0) return;
      noteDrawing();
      this.changes.fire(changed);
    });
  }

  getChildren(row?: Row): Row[] {
    noteDrawing();
    return this.rows.childrenOf(row);
  }

  getParent(row: Row): Row | undefined {
    return this.rows.parentOf(row);
  }

  /** The last row that can be reached along these ids from the top level. */
  rowAt(path: readonly string[]): Row | undefined {
    return path.reduce<Row | undefined>(
      (parent, step) => this.rows.childrenOf(parent).find(({ id }) => id === step) ?? parent,
      undefined,
    );
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { id, actions, hasChildren, isExpanded } = row;
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return Object.assign(treeItemOf(row), {
      contextValue: actions.join(' '),
      collapsibleState: hasChildren ? (isExpanded ? Expanded : Collapsed) : None,
      // Only a transcript opens on a click. Selecting a row never kills.
      command: actions.includes('openTranscript')
        ? { command: 'orphanReaper.openTranscript', title: 'Open Transcript', arguments: [{ id }] }
        : undefined,
    });
  }

  async resolveTreeItem(item: vscode.TreeItem, row: Row): Promise<vscode.TreeItem> {
    const details = (await this.detailsOf(row.id).catch(() => undefined)) ?? row.label;
    item.tooltip = tooltipOf(details);
    return item;
  }

  dispose(): void {
    this.changes.dispose();
  }
}
