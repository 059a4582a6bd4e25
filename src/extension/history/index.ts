// The History view. It reads the history only while it is on screen.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { messageOf } from '../../text/errors';
import type { App, CommandHandler, RowRef } from '../app';
import { flash, notify } from '../ui/notify';
import { isSecondClick } from '../ui/rows';
import { whileStill } from '../ui/stillness';
import { inert } from '../ui/words';
import type { HistoryItem } from './items';
import { HistoryTree } from './provider';
import { runAgain } from './run-again';

const VIEW_ID = 'orphanReaper.history';
/** The extension host turns a whole level into tree items in one go. */
const PAGE = 250;

export function register(app: App): HistoryTree {
  const tree = new HistoryTree();
  const treeView = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: tree, canSelectMany: true });
  let shown: { items: HistoryItem[]; total: number } | undefined;
  let limit = PAGE;

  async function load(): Promise<void> {
    try {
      const read = await app.call('history', limit);
      if (!isDeepStrictEqual(read, shown)) tree.show(read.items, read.total);
      shown = read;
      treeView.message = undefined;
    } catch (error) {
      treeView.message = inert(`The history could not be read: ${messageOf(error)}`);
    }
    const isEmpty = shown?.total === 0 && treeView.message === undefined;
    await vscode.commands.executeCommand('setContext', 'orphanReaper.historyIsEmpty', isEmpty);
  }
  const loadIfVisible = () => treeView.visible && app.inBackground(load());

  /** VS Code also passes the selection, which counts only where the clicked row is part of it. */
  function itemsOf(row?: RowRef, selection: readonly RowRef[] = []): HistoryItem[] {
    const ids = (selection.some(({ id }) => id === row?.id) ? selection : [row]).map((each) => each?.id);
    return shown?.items.filter(({ id }) => ids.includes(id)) ?? [];
  }
  const withDetails =
    (use: (text: string) => Promise<void>): CommandHandler =>
    (_, ...rows) => {
      const details = itemsOf(...rows).map((item) => item.details);
      return details.length > 0 && use(details.join('\n\n'));
    };

  app.addCommands({
    async showHistory() {
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
      await load();
      // The editor keeps the selected row in sight, so newer ones pile up unseen above it.
      const [newest] = tree.getChildren();
      if (newest) await treeView.reveal(newest);
    },
    async runAgain(_, row) {
      if (row && isSecondClick()) return;
      const item = row ? itemsOf(row)[0] : await whileStill(() => pickEnded(app));
      if (item?.rerun) await runAgain(item.rerun);
    },
    'history.showDetails': withDetails((text) => app.showDocument('Orphan History', text)),
    'history.copyDetails': withDetails(async (text) => {
      await vscode.env.clipboard.writeText(text);
      flash('Copied the details.');
    }),
    'history.showOlder'() {
      limit += PAGE;
      return load();
    },
  });
  app.onEvent((event) => event.type === 'history' && loadIfVisible());
  app.context.subscriptions.push(tree, treeView, treeView.onDidChangeVisibility(loadIfVisible));
  return tree;
}

async function pickEnded(app: App): Promise<HistoryItem | undefined> {
  const choices = (await app.call('history', PAGE)).items.flatMap((item) => {
    const { label, description = '', rerun } = item;
    return rerun ? { label: inert(label), description: inert(description), detail: inert(rerun.command), item } : [];
  });
  if (choices.length === 0) {
    notify('info', 'The history has no command to run again.');
    return undefined;
  }
  const placeHolder = 'Which command should be typed into a new terminal?';
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(choices, options))?.item;
}
