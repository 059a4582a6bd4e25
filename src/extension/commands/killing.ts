import os from 'node:os';
import type { App } from '../app';
import type { Summary } from '../model/kill-text';
import { confirm, flash, notify, runs, withProgress } from '../ui/notify';
import { clickedIds, GONE, pickIds, type RowRef } from './rows';

export async function sweep(app: App): Promise<void> {
  const { summary, reviewCount, warnings } = await withProgress(app.call('sweep', { trigger: 'manual' }));
  const nothing = `Nothing to sweep up.${reviewCount > 0 ? ` ${reviewCount} left for your review.` : ''}`;
  announce(summary ?? { message: nothing, hasEnded: false, isWarning: false }, warnings);
}

export async function pickAndKill(app: App): Promise<void> {
  await killRows(app, await pickIds(app, 'kill', 'Choose what to kill, each with its descendants', true));
}

export const kill = (app: App, row?: RowRef, selection?: RowRef[]): Promise<void> =>
  row ? killRows(app, clickedIds(row, selection)) : pickAndKill(app);

export async function killSessionOrphans(app: App, row?: RowRef): Promise<void> {
  await killRows(app, row ? [row.id] : await pickIds(app, 'killSessionOrphans', 'Whose orphans should be killed?'));
}

async function killRows(app: App, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  // The identities are fixed before the question, so nothing that is listed while it is open gets chosen.
  const { chosen, question } = await app.call('planKill', ids, os.hostname());
  if (chosen.length === 0) {
    flash(GONE);
    return;
  }
  if (question && !(await confirm(question, 'Kill'))) return;
  const { summary, warnings } = await withProgress(app.call('kill', chosen));
  if (summary.isWarning || warnings.length > 0) announce(summary, warnings);
  else flash(summary.message);
}

function announce({ message, hasEnded, isWarning }: Summary, warnings: string[]): void {
  const level = isWarning || warnings.length > 0 ? 'warning' : 'info';
  notify(level, [message, ...warnings.slice(0, 1)].join(' '), hasEnded ? { 'Show History': runs('showHistory') } : {});
}
