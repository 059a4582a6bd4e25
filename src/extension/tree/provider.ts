import * as vscode from 'vscode';
import { shifts } from '../ui/shifts';
import { drawWhenAllowed, noteDrawing } from '../ui/stillness';
import { tooltipOf, treeItemOf } from '../ui/tree-item';
import type { Row, View } from './node';
import { createRowCache } from './row-cache';

/** How long a tooltip is taken to be open. The editor says only when it first wants one, and never when it closes. */
const READING_MS = 15_000;
/** The editor keeps a tooltip until its row is redrawn. */
const TOOLTIP_LIFE_MS = 60_000;

export class OrphanTree implements vscode.TreeDataProvider<Row> {
  private readonly changes = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly rows = createRowCache();
  private view: Pick<View, 'levels' | 'message'> = { levels: new Map() };
  private readonly tooltipsGivenAt = new Map<string, number>();
  private reading: { row: Row; timer: NodeJS.Timeout } | undefined;
  /** The text above the rows. It waits with them, since a new line of it moves them all. */
  private message: string | undefined;

  constructor(
    private readonly detailsOf: (id: string) => Promise<string | undefined>,
    private readonly showMessage: (message: string | undefined) => void,
  ) {}

  show(view: View): void {
    this.view = view;
    this.draw();
  }

  /** Draws what has waited for a tooltip, as when the person has gone on to a command. */
  catchUp(): void {
    if (!this.reading) return;
    clearTimeout(this.reading.timer);
    this.reading = undefined;
    this.draw();
  }

  private draw(): void {
    drawWhenAllowed(() => {
      const { view, tooltipsGivenAt } = this;
      const stale = new Set<string>();
      for (const [id, at] of tooltipsGivenAt) {
        if (!this.reading && performance.now() - at > TOOLTIP_LIFE_MS) stale.add(id);
      }
      for (const id of stale) tooltipsGivenAt.delete(id);
      const changed = this.rows.update(view.levels, { stale, reading: this.reading?.row });
      if (!this.rows.holds(this.reading?.row)) this.message = view.message;
      this.showMessage(this.message);
      shifts.noteView({ levels: this.rows.asDrawn(), message: this.message });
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
    clearTimeout(this.reading?.timer);
    this.reading = { row, timer: setTimeout(() => this.catchUp(), READING_MS) };
    this.tooltipsGivenAt.set(row.id, performance.now());
    const details = (await this.detailsOf(row.id).catch(() => undefined)) ?? row.label;
    item.tooltip = tooltipOf(details);
    return item;
  }

  dispose(): void {
    clearTimeout(this.reading?.timer);
    this.changes.dispose();
  }
}
