// Keep, and its undoing.
import type { Identity } from '../../platform/types';
import type { App, CommandHandler } from '../app';
import { flash, notify } from '../ui/notify';
import { isSecondClick, subjectsOf } from '../ui/rows';
import type { Subject } from '../ui/subject';

const treesOf = (subjects: readonly Subject[]): Identity[] => subjects.flatMap(({ tree = [] }) => tree);

const heldOf = (subjects: readonly Subject[]): string[] => subjects.flatMap(({ held }) => held?.id ?? []);

export async function keepProcesses(app: App, processes: Identity[], held: string[] = []): Promise<void> {
  await app.call('keep', processes, held);
  notify('info', 'Kept: no sweep ends it. The view marks it “kept”, and offers Stop Keeping.', {
    Undo: () => app.call('unkeep', processes, held),
  });
}

export const keepJobs = (app: App, subjects: readonly Subject[]) =>
  keepProcesses(app, treesOf(subjects), heldOf(subjects));

export async function unkeepJobs(app: App, subjects: readonly Subject[]): Promise<void> {
  await app.call('unkeep', treesOf(subjects), heldOf(subjects));
  flash('No longer kept.');
}

export const keep: CommandHandler = async (app, row, selection) => {
  const asking = { action: 'keep', placeHolder: 'Which jobs should no sweep end?', canPickMany: true } as const;
  const subjects = (await subjectsOf(app, asking, row, selection)).filter(({ actions }) => actions.includes('keep'));
  if (subjects.length > 0) await keepJobs(app, subjects);
};

export const unkeep: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const [placeHolder, ifNone] = ['Which jobs should no longer be kept?', 'Nothing is kept.'];
  const subjects = await subjectsOf(app, { action: 'unkeep', placeHolder, canPickMany: true, ifNone }, row, selection);
  if (subjects.length > 0) await unkeepJobs(app, subjects);
};
