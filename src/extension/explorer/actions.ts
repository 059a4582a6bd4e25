// The explorer's actions, which are the tree's own with their questions.
import * as vscode from 'vscode';
import type { App } from '../app';
import { killProcesses } from '../killing';
import { explainProcess } from '../reading';
import { alwaysReapProcesses, protectProcesses, unprotectRules } from '../rules';
import { endSessions, showTerminalOf } from '../sessions';
import { flash } from '../ui/notify';
import type { Subject } from './build';
import type { Action, Chosen } from './table';

const targetsOf = (subjects: Subject[]) => subjects.flatMap(({ targets }) => targets);
const sessionsOf = (subjects: Subject[]) => subjects.flatMap(({ owner }) => (owner ? { owner } : []));

export const ACTIONS: Record<
  Action,
  (app: App, subjects: Subject[], options: { mustAsk: boolean }) => Promise<unknown>
> = {
  explain: (app, subjects) => Promise.all(targetsOf(subjects).map((target) => explainProcess(app, target))),
  async copyDetails(_, subjects) {
    await vscode.env.clipboard.writeText(subjects.map(({ details }) => details).join('\n\n'));
    flash('Copied the details.');
  },
  showTerminal: (app, subjects) =>
    Promise.all(
      subjects.flatMap(({ owner, targets }) => owner ?? targets).map((owner) => showTerminalOf(app, { owner })),
    ),
  protect: (app, subjects) => protectProcesses(app, targetsOf(subjects)),
  unprotect: (app, subjects) => unprotectRules(app, [...new Set(subjects.flatMap(({ rule }) => rule ?? []))]),
  alwaysReap: (app, subjects) => alwaysReapProcesses(app, targetsOf(subjects)),
  kill: (app, subjects, options) => killProcesses(app, targetsOf(subjects), options),
  killSessionOrphans: (app, subjects, options) => killProcesses(app, targetsOf(subjects), options),
  endSession: (app, subjects) => endSessions(app, sessionsOf(subjects)),
};

/** On those of the rows that still offer the action. */
export async function act(app: App, action: Action, { ids, isInPlainSight }: Chosen): Promise<void> {
  const subjects = (await app.call('tableSubjects', ids)).filter(({ actions }) => actions.includes(action));
  if (subjects.length > 0) await ACTIONS[action](app, subjects, { mustAsk: !isInPlainSight });
  else flash('It is no longer listed.');
}
