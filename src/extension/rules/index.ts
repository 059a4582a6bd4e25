import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
import type { PatternList } from '../../store/config-edit';
import type { ProgramRule } from '../../text/program-rules';
import type { App, CommandHandler } from '../app';
import { ask, flash, notify, runs, withProgress, type Buttons } from '../ui/notify';
import { isSecondClick, rootsOf, subjectsOf } from '../ui/rows';
import type { Subject } from '../ui/subject';
import {
  allowedMessage,
  allowQuestion,
  EVERY_PROJECT_BUTTON,
  protectedMessage,
  unprotectedMessage,
  type NewRules,
} from './text';
import { followUnsavedRules, keepUnsavedRulesCurrent } from './unsaved';

const ALLOW = 'Always Reap';

export function register(app: App): void {
  app.addCommands({ protect, unprotect, alwaysReap, pauseSweeps, resumeSweeps, openRules });
  followUnsavedRules(app);
}

const protect: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const asking = { action: 'protect', placeHolder: 'Which job should never be touched?' } as const;
  await protectSubjects(app, await subjectsOf(app, asking, row, selection));
};

/** What a daemon holds is protected by its name. */
export async function protectSubjects(app: App, subjects: readonly Subject[]): Promise<void> {
  const names = subjects.flatMap(({ held }) => held?.name.replace(/[*?[\]{}]/g, '?') ?? []);
  if (names.length > 0) {
    const added = await changeRules(app, app.call('addPatterns', 'protect', names));
    notify(
      'info',
      `Protected all that is called ${names.map((name) => `"${name}"`).join(', ')}.`,
      afterAdding(app, 'protect', added),
    );
  }
  await protectProcesses(
    app,
    subjects.flatMap(({ roots = [] }) => roots),
  );
}

const unprotect: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const [placeHolder, ifNone] = ['What should no longer be protected?', 'Nothing is protected.'];
  const subjects = await subjectsOf(app, { action: 'unprotect', placeHolder, ifNone }, row, selection);
  await unprotectRules(
    app,
    subjects.flatMap(({ rule }) => rule ?? []),
  );
};

const alwaysReap: CommandHandler = async (app, ...rows) => {
  const asking = { action: 'alwaysReap', placeHolder: 'Which job should be ended once ownerless?' } as const;
  await alwaysReapProcesses(app, await rootsOf(app, asking, ...rows));
};

/** Protects each one's job in its own project, says what the rules match, and offers every project instead. */
async function protectProcesses(app: App, chosen: Identity[]): Promise<void> {
  if (chosen.length === 0) return;
  const jobs = await app.call('nameJobs', 'protect', chosen);
  const everywhere = jobs.map((job) => job.everywhere);
  const rules = await preview(
    app,
    'protect',
    jobs.map((job) => job.here ?? job.everywhere),
  );
  const added = await changeRules(app, app.call('addPatterns', 'protect', rules.patterns));

  async function widen(): Promise<void> {
    const wider = await preview(app, 'protect', everywhere);
    const addedToo = await changeRules(app, app.call('addPatterns', 'protect', everywhere));
    notify('info', protectedMessage(wider), afterAdding(app, 'protect', addedToo));
  }
  notify('info', protectedMessage(rules), {
    ...(jobs.some(({ here }) => here) && { [EVERY_PROJECT_BUTTON]: widen }),
    ...afterAdding(app, 'protect', added),
  });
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

/** Adds an `allow` rule for each one's job, after asking: in its own project, or on a second question in every one. */
export async function alwaysReapProcesses(app: App, chosen: Identity[]): Promise<void> {
  if (chosen.length === 0) return;
  const jobs = await app.call('nameJobs', 'allow', chosen);
  const here = jobs.flatMap((job) => job.here ?? []);
  const isProjectKnown = here.length === jobs.length;
  if (isProjectKnown) {
    const rules = await preview(app, 'allow', here);
    const answer = await ask(allowQuestion(rules), ALLOW, `${EVERY_PROJECT_BUTTON}…`);
    if (answer === ALLOW) await allow(app, rules);
    if (answer === ALLOW || answer === undefined) return;
  }
  const rules = await preview(
    app,
    'allow',
    jobs.map((job) => job.everywhere),
  );
  if (await ask(allowQuestion(rules, { isProjectKnown }), `${ALLOW} in Every Project`)) await allow(app, rules);
}

async function allow(app: App, rules: NewRules): Promise<void> {
  const added = await changeRules(app, app.call('addPatterns', 'allow', rules.patterns));
  notify('info', allowedMessage(rules), afterAdding(app, 'allow', added));
}

async function preview(app: App, list: PatternList, patterns: ProgramRule[]): Promise<NewRules> {
  return { patterns, matches: await withProgress(app.call('previewRules', list, patterns)) };
}

const afterAdding = (app: App, list: PatternList, added: ProgramRule[]): Buttons => ({
  ...(added.length > 0 && { Undo: () => changeRules(app, app.call('removePatterns', list, added)) }),
  'Open Rules': runs('openRules'),
});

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
