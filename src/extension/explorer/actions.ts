// The explorer's actions, which are the tree's own with their questions.
import * as vscode from 'vscode';
import type { App } from '../app';
import { endTargets } from '../killing';
import { keepJobs, unkeepJobs } from '../leftovers/keeping';
import { resume } from '../parking/resume';
import { explainSubject } from '../reading';
import { alwaysReapProcesses, protectSubjects, unprotectRules } from '../rules';
import { showTerminalOf } from '../sessions';
import { flash } from '../ui/notify';
import { targetsOf } from '../ui/rows';
import type { Subject } from '../ui/subject';
import type { Action, Chosen } from './table';

const rootsOf = (subjects: Subject[]) => subjects.flatMap(({ roots = [] }) => roots);

export const ACTIONS: Record<
  Action,
  (app: App, subjects: Subject[], options: { mustAsk: boolean }) => Promise<unknown>
> = {
  explain: (app, subjects) => Promise.all(subjects.map((subject) => explainSubject(app, subject))),
  async copyDetails(_, subjects) {
    await vscode.env.clipboard.writeText(subjects.map(({ details }) => details).join('\n\n'));
    flash('Copied the details.');
  },
  showTerminal: (app, subjects) =>
    Promise.all(
      subjects
        .flatMap(({ session, program }) => session?.owner ?? program ?? [])
        .map((owner) => showTerminalOf(app, { owner })),
    ),
  keep: keepJobs,
  unkeep: unkeepJobs,
  protect: protectSubjects,
  unprotect: (app, subjects) => unprotectRules(app, [...new Set(subjects.flatMap(({ rule }) => rule ?? []))]),
  alwaysReap: (app, subjects) => alwaysReapProcesses(app, rootsOf(subjects)),
  kill: (app, subjects, options) => endTargets(app, targetsOf('kill', subjects), options),
  killSessionOrphans: (app, subjects, options) => endTargets(app, targetsOf('killSessionOrphans', subjects), options),
  park: (app, subjects) => endTargets(app, targetsOf('park', subjects)),
  resume: (app, subjects) => Promise.all(subjects.flatMap(({ session }) => (session ? resume(app, session.key) : []))),
  endSession: (app, subjects) => endTargets(app, targetsOf('endSession', subjects)),
};

/** On those of the rows that still offer the action. */
export async function act(app: App, action: Action, { ids, isInPlainSight }: Chosen): Promise<void> {
  const subjects = (await app.call('tableSubjects', ids)).filter(({ actions }) => actions.includes(action));
  if (subjects.length > 0) await ACTIONS[action](app, subjects, { mustAsk: !isInPlainSight });
  else flash('It is no longer listed.');
}
