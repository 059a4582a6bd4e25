// The rows that a command is about: those clicked in the tree or, from the palette, those picked.
import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
import type { App, RowRef } from '../app';
import type { Action, Subject } from '../tree/node';
import { flash, notify } from './notify';
import { whileStill } from './stillness';
import { inert } from './words';

/** How the palette asks for the rows that offer an action. */
interface Asking {
  action: Action;
  placeHolder: string;
  canPickMany?: boolean;
  ifNone?: string;
}

const GONE = 'It is no longer listed.';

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
  return (await app.call('choices', action)).map(({ id, label, description, icon, summary = '' }) => ({
    id,
    label: inert(label),
    description: inert(description),
    detail: inert(summary),
    iconPath: new vscode.ThemeIcon(icon.codicon),
  }));
}

/** VS Code also passes the selection, which counts only where the clicked row is part of it. */
export async function subjectsOf(
  app: App,
  asking: Asking,
  row?: RowRef,
  selection?: readonly RowRef[],
): Promise<Subject[]> {
  const rows = row
    ? selection?.some(({ id }) => id === row.id)
      ? selection
      : [row]
    : await whileStill(() => pick(app, asking));
  const subjects = await app.call(
    'subjects',
    rows.map(({ id }) => id),
  );
  if (rows.length > 0 && subjects.length === 0) flash(GONE);
  return subjects;
}

export const targetsOf = async (...args: Parameters<typeof subjectsOf>): Promise<Identity[]> =>
  (await subjectsOf(...args)).flatMap(({ targets = [] }) => targets);

async function pick(app: App, { action, placeHolder, canPickMany = false, ifNone = 'No orphans are listed.' }: Asking) {
  const items = await choicesFor(app, action);
  if (items.length > 0) {
    return [
      (await vscode.window.showQuickPick(items, { placeHolder, canPickMany, matchOnDescription: true })) ?? [],
    ].flat();
  }
  notify('info', ifNone);
  return [];
}
