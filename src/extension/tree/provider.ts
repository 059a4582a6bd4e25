import * as vscode from 'vscode';
import { shorten } from '../../text/clean';
import { drawWhenAllowed, noteDrawing } from '../ui/stillness';
import type { Row, View } from './node';
import { createRowCache } from './row-cache';

const MAX_TOOLTIP_LINE = 300;

export class OrphanTree implements vscode.TreeDataProvider<Row> {
  private readonly changes = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly rows = createRowCache();
  private minute: number | undefined;

  constructor(private readonly detailsOf: (id: string) => Promise<string | undefined>) {}

  show({ levels, minute }: View): void {
    drawWhenAllowed(() => {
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

  getTreeItem({ id, label, description, icon, actions, hasChildren, isExpanded }: Row): vscode.TreeItem {
    const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return Object.assign(new vscode.TreeItem(label), {
      id,
      description,
      iconPath: new vscode.ThemeIcon(
        icon.codicon,
        icon.color === undefined ? undefined : new vscode.ThemeColor(icon.color),
      ),
      contextValue: actions.join(' '),
      collapsibleState: hasChildren ? (isExpanded ? Expanded : Collapsed) : None,
      accessibilityInformation: { label: `${label}, ${description}` },
      // Only a transcript opens on a click. Selecting a row never kills.
      command: actions.includes('openTranscript')
        ? { command: 'orphanReaper.openTranscript', title: 'Open Transcript', arguments: [{ id }] }
        : undefined,
    });
  }

  /** The tooltip is a string, never Markdown, so process text cannot become a link or an image. */
  async resolveTreeItem(item: vscode.TreeItem, row: Row): Promise<vscode.TreeItem> {
    const details = (await this.detailsOf(row.id).catch(() => undefined)) ?? row.label;
    item.tooltip = details.replace(/.+/g, (line) => shorten(line, MAX_TOOLTIP_LINE));
    return item;
  }

  dispose(): void {
    this.changes.dispose();
  }
}
