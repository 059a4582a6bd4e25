import * as vscode from 'vscode';
import type { PatternList } from '../../store/config-edit';
import type { App } from '../app';
import { allowedMessage, allowQuestion, protectedMessage } from '../model/rule-text';
import { ask, flash, notify, runs, withProgress } from '../ui/notify';
import { keepUnsavedRulesCurrent } from '../unsaved-rules';
import { clickedIds, isSecondClick, pickIds, targetsOf, type RowRef } from './rows';

export async function protect(app: App, row?: RowRef, selection?: RowRef[]): Promise<void> {
  if (row && isSecondClick()) return;
  const ids = row
    ? clickedIds(row, selection)
    : await pickIds(app, 'protect', 'Which program should never be touched?');
  const rules = await rulesFor(app, 'protect', ids);
  if (rules) await addRules(app, 'protect', rules.patterns, protectedMessage(rules));
}

export async function alwaysReap(app: App, row?: RowRef, selection?: RowRef[]): Promise<void> {
  const ids = row
    ? clickedIds(row, selection)
    : await pickIds(app, 'alwaysReap', 'Which program should be ended once ownerless?');
  const rules = await rulesFor(app, 'allow', ids);
  if (!rules || !(await ask(allowQuestion(rules), 'Always Reap'))) return;
  await addRules(app, 'allow', rules.patterns, allowedMessage(rules));
}

async function rulesFor(app: App, list: PatternList, ids: string[]) {
  const chosen = await targetsOf(app, ids);
  if (chosen.length === 0) return undefined;
  const patterns = await app.call('patternsFor', chosen);
  return { patterns, matches: await withProgress(app.call('previewRules', list, patterns)) };
}

async function addRules(app: App, list: PatternList, patterns: string[], message: string): Promise<void> {
  const added = await changeRules(app, app.call('addPatterns', list, patterns));
  const undo = () => changeRules(app, app.call('removePatterns', list, added));
  notify('info', message, { ...(added.length > 0 && { Undo: undo }), 'Open Rules': runs('openRules') });
}

async function changeRules<T>(app: App, change: Promise<T>): Promise<T> {
  const result = await change;
  await keepUnsavedRulesCurrent(app);
  return result;
}

export async function pauseSweeps(app: App): Promise<void> {
  await changeRules(app, app.call('setAutoReap', false));
  flash('Automatic sweeps are paused: in every window, in hooks and on the schedule.');
}

export async function resumeSweeps(app: App): Promise<void> {
  await changeRules(app, app.call('setAutoReap', true));
  flash('Automatic sweeps are on.');
}

export async function openRules(app: App): Promise<void> {
  const document = await vscode.workspace.openTextDocument(await app.call('rulesFile'));
  await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, 'jsonc'));
}
