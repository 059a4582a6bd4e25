// The rows that a command is about: those clicked in the tree or, from the palette, those picked.
import * as vscode from 'vscode';
import type { Target } from '../../api';
import type { Identity } from '../../platform/types';
import type { App, RowRef } from '../app';
import type { Action } from '../tree/node';
import { flash, notify } from './notify';
import { shifts } from './shifts';
import { whileStill } from './stillness';
import type { Subject } from './subject';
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

/**
 * Whether a command may have got other rows than the person was looking at: the clicked row may have slid under a
 * resting pointer, or a selection brings in rows besides it. In a quick pick, typing can hide the selected rows' ticks.
 */
export function mayBeMisaimed(app: App, row?: RowRef, selection?: readonly RowRef[]): boolean {
  return row ? shifts.hasMoved(row.id) || rowsMeant(row, selection).length > 1 : app.selection().length > 0;
}

/** VS Code also passes the selection, which counts only where the clicked row is part of it. */
const rowsMeant = (row: RowRef, selection: readonly RowRef[] = []): readonly RowRef[] =>
  selection.some(({ id }) => id === row.id) ? selection : [row];

/** The `ticked` rows come first, and are offered even where the list would leave them out, such as a live session's job. */
export async function choicesFor(
  app: App,
  action: Action,
  ticked: string[] = [],
): Promise<(vscode.QuickPickItem & RowRef)[]> {
  await app.call('refresh');
  const choices = (await app.call('choices', action, ticked)).map(({ id, label, description, icon, summary = '' }) => ({
    id,
    picked: ticked.includes(id),
    label: inert(label),
    description: inert(description),
    detail: inert(summary),
    iconPath: new vscode.ThemeIcon(icon.codicon),
  }));
  return choices.toSorted((a, b) => Number(b.picked) - Number(a.picked));
}

export async function subjectsOf(
  app: App,
  asking: Asking,
  row?: RowRef,
  selection?: readonly RowRef[],
): Promise<Subject[]> {
  const rows = row ? rowsMeant(row, selection) : await whileStill(() => pick(app, asking));
  const subjects = await app.call(
    'subjects',
    rows.map(({ id }) => id),
  );
  if (rows.length > 0 && subjects.length === 0) flash(GONE);
  return subjects;
}

/** What an action that ends things is for. Of several selected rows, those that do not offer it are left out. */
export const targetsOf = (action: Action, subjects: readonly Subject[]): Target[] =>
  subjects
    .filter(({ actions }) => actions.some((offered) => offered === action))
    .flatMap(({ targets, orphans = [] }) => {
      if (action === 'park') return targets.map((target): Target => ({ ...target, kind: 'park' }));
      return action === 'killSessionOrphans' ? orphans : targets;
    });

export const rootsOf = async (...args: Parameters<typeof subjectsOf>): Promise<Identity[]> =>
  (await subjectsOf(...args)).flatMap(({ roots = [] }) => roots);

async function pick(app: App, { action, placeHolder, canPickMany = false, ifNone = 'No orphans are listed.' }: Asking) {
  const items = await choicesFor(app, action, canPickMany ? app.selection().map(({ id }) => id) : []);
  if (items.length > 0) {
    return [
      (await vscode.window.showQuickPick(items, { placeHolder, canPickMany, matchOnDescription: true })) ?? [],
    ].flat();
  }
  notify('info', ifNone);
  return [];
}
