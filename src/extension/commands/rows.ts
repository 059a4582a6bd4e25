// A row's command gets its rows from the tree. From the palette it gets none, and asks.
import * as vscode from 'vscode';
import type { App } from '../app';
import { inert } from '../model/inert';
import type { Action, Subject } from '../model/node';
import { flash, notify } from '../ui/notify';

export interface RowRef {
  id: string;
}

const NONE: Partial<Record<Action, string>> = {
  killSessionOrphans: 'No session has orphans.',
  openTranscript: 'There are no subagents.',
  stopSubagent: 'No subagent is running.',
};

export const GONE = 'It is no longer listed.';

/** VS Code also passes the selection, which counts only where the clicked row is part of it. */
export const clickedIds = (row: RowRef, selection?: readonly RowRef[]): string[] =>
  selection?.some(({ id }) => id === row.id) ? selection.map(({ id }) => id) : [row.id];

export async function choicesFor(app: App, action: Action): Promise<(vscode.QuickPickItem & RowRef)[]> {
  await app.call('refresh');
  return (await app.call('choices', action)).map(({ id, label, description, icon, summary }) => ({
    id,
    label: inert(label),
    description: inert(description),
    detail: inert(summary),
    iconPath: new vscode.ThemeIcon(icon.codicon),
  }));
}

export async function pickIds(app: App, action: Action, placeHolder: string, canPickMany = false): Promise<string[]> {
  const items = await choicesFor(app, action);
  if (items.length === 0) {
    notify('info', NONE[action] ?? 'No orphans are listed.');
    return [];
  }
  const picked = await vscode.window.showQuickPick(items, { placeHolder, canPickMany, matchOnDescription: true });
  return [picked ?? []].flat().map(({ id }) => id);
}

export async function subjectOf(
  app: App,
  row: RowRef | undefined,
  action: Action,
  question: string,
): Promise<Subject | undefined> {
  const ids = row ? [row.id] : await pickIds(app, action, question);
  const [subject] = await app.call('subjects', ids);
  if (ids.length > 0 && !subject) flash(GONE);
  return subject;
}
