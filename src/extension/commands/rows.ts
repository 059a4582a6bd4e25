// A row's command gets its rows from the tree. From the palette it gets none, and asks.
import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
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

/** The processes that these rows stand for. Says so where the rows have gone. */
export async function targetsOf(app: App, ids: string[]): Promise<Identity[]> {
  const targets = (await app.call('subjects', ids)).flatMap((subject) => subject.targets ?? []);
  if (ids.length > 0 && targets.length === 0) flash(GONE);
  return targets;
}

/** Longer than any system's usual double-click. */
const DOUBLE_CLICK_MS = 700;
let lastClickAt = -Infinity;

/** A row that goes lets the next one slide under the pointer, where the second half of a double-click would hit it. */
export function isSecondClick(): boolean {
  const previous = lastClickAt;
  lastClickAt = performance.now();
  return lastClickAt - previous < DOUBLE_CLICK_MS;
}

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
