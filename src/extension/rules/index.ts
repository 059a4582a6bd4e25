import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
import type { PatternList } from '../../store/config-edit';
import type { App, CommandHandler } from '../app';
import { ask, flash, notify, runs, withProgress } from '../ui/notify';
import { isSecondClick, subjectsOf, targetsOf } from '../ui/rows';
import { allowedMessage, allowQuestion, protectedMessage, unprotectedMessage } from './text';
import { followUnsavedRules, keepUnsavedRulesCurrent } from './unsaved';

export function register(app: App): void {
  app.addCommands({ protect, unprotect, alwaysReap, pauseSweeps, resumeSweeps, openRules });
  followUnsavedRules(app);
}

const protect: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const asking = { action: 'protect', placeHolder: 'Which program should never be touched?' } as const;
  await protectProcesses(app, await targetsOf(app, asking, row, selection));
};

const unprotect: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const [placeHolder, ifNone] = ['What should no longer be protected?', 'Nothing is protected.'];
  const subjects = await subjectsOf(app, { action: 'unprotect', placeHolder, ifNone }, row, selection);
  await unprotectRules(
    app,
    subjects.flatMap(({ rules = [] }) => rules),
  );
};

const alwaysReap: CommandHandler = async (app, ...rows) => {
  const asking = { action: 'alwaysReap', placeHolder: 'Which program should be ended once ownerless?' } as const;
  await alwaysReapProcesses(app, await targetsOf(app, asking, ...rows));
};

/** Adds a `protect` rule for each one's program, and says what the rules match. */
export async function protectProcesses(app: App, chosen: Identity[]): Promise<void> {
  const rules = await rulesFor(app, 'protect', chosen);
  if (rules) await addRules(app, 'protect', rules.patterns, protectedMessage(rules));
}

/** Removes `protect` rules, given as a report shows them. */
export async function unprotectRules(app: App, rules: string[]): Promise<void> {
  if (rules.length === 0) return;
  const patterns = await app.call('storedAs', 'protect', rules);
  if (patterns.length === 0) {
    flash('That rule has been removed already.');
    return;
  }
  const matches = await withProgress(app.call('previewRules', 'protect', patterns));
  await changeRules(app, app.call('removePatterns', 'protect', patterns));
  notify('info', unprotectedMessage({ patterns, matches }), {
    Undo: () => changeRules(app, app.call('addPatterns', 'protect', patterns)),
    'Open Rules': runs('openRules'),
  });
}

/** Adds an `allow` rule for each one's program, after asking. */
export async function alwaysReapProcesses(app: App, chosen: Identity[]): Promise<void> {
  const rules = await rulesFor(app, 'allow', chosen);
  if (rules && (await ask(allowQuestion(rules), 'Always Reap'))) {
    await addRules(app, 'allow', rules.patterns, allowedMessage(rules));
  }
}

async function rulesFor(app: App, list: PatternList, chosen: Identity[]) {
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

async function pauseSweeps(app: App): Promise<void> {
  await changeRules(app, app.call('setAutoReap', false));
  flash('Automatic sweeps are paused: in every window, in hooks and on the schedule.');
}

async function resumeSweeps(app: App): Promise<void> {
  await changeRules(app, app.call('setAutoReap', true));
  flash('Automatic sweeps are on.');
}

async function openRules(app: App): Promise<void> {
  const document = await vscode.workspace.openTextDocument(await app.call('rulesFile'));
  await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, 'jsonc'));
}
