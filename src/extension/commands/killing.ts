import os from 'node:os';
import type { Identity } from '../../platform/types';
import type { KillPlan } from '../../reaper/report';
import type { App } from '../app';
import { killQuestion, killSummary, needsNoQuestion, type Summary } from '../model/kill-text';
import { ask, flash, notify, runs, withProgress } from '../ui/notify';
import { clickedIds, isSecondClick, pickIds, targetsOf, type RowRef } from './rows';

/** A slow connection can stretch a double-click, so a kill that comes this soon after another always asks. */
const HASTY_MS = 1500;
const CHANGED = 'This has changed since you chose it. Whatever it starts from now on is killed too.';

let killsUnderWay = 0;
let lastKillAt = -Infinity;

export async function sweep(app: App): Promise<void> {
  const { summary, reviewCount, dueCount, warnings } = await withProgress(app.call('sweep', { trigger: 'manual' }));
  const nothing = [
    'Nothing to sweep up.',
    ...(dueCount > 0 ? [`${dueCount} too young yet.`] : []),
    ...(reviewCount > 0 ? [`${reviewCount} left for your review.`] : []),
  ];
  announce(summary ?? { message: nothing.join(' '), hasEnded: false, isWarning: false }, warnings);
}

export async function pickAndKill(app: App): Promise<void> {
  await killRows(app, await pickIds(app, 'kill', 'Choose what to kill, each with its descendants', true));
}

export async function kill(app: App, row?: RowRef, selection?: RowRef[]): Promise<void> {
  if (!row) await pickAndKill(app);
  else if (!isSecondClick()) await killRows(app, clickedIds(row, selection));
}

export async function killSessionOrphans(app: App, row?: RowRef, selection?: RowRef[]): Promise<void> {
  if (!row) await killRows(app, await pickIds(app, 'killSessionOrphans', 'Whose orphans should be killed?'));
  else if (!isSecondClick()) await killRows(app, clickedIds(row, selection));
}

async function killRows(app: App, ids: string[]): Promise<void> {
  const isHasty = killsUnderWay > 0 || performance.now() - lastKillAt < HASTY_MS;
  killsUnderWay += 1;
  try {
    const chosen = await targetsOf(app, ids);
    if (chosen.length > 0) await confirmAndKill(app, chosen, isHasty);
  } finally {
    killsUnderWay -= 1;
    lastKillAt = performance.now();
  }
}

/** What is confirmed is what dies: the question comes from a fresh look, and comes again where another differs. */
async function confirmAndKill(app: App, chosen: Identity[], mustAsk: boolean, changed?: KillPlan): Promise<void> {
  const plan = changed ?? (await withProgress(app.call('planKill', chosen)));
  if (plan.trees.length > 0 && (mustAsk || !needsNoQuestion(plan))) {
    const { message, detail } = killQuestion(plan, os.hostname());
    const top = plan.trees.length === 1 ? plan.trees[0]?.top : undefined;
    const buttons = ['Kill', ...(top ? [`Kill from ${top.name} Down…`] : [])];
    const answer = await ask({ message, detail: changed ? `${CHANGED}\n\n${detail}` : detail }, ...buttons);
    if (top && answer === buttons[1]) await confirmAndKill(app, [top], true);
    if (answer !== 'Kill') return;
  }
  const done = await withProgress(app.call('kill', chosen, { confirmed: plan, mayGrow: changed !== undefined }));
  const summary = killSummary(done.results);
  if (done.changed) await confirmAndKill(app, chosen, true, done.changed);
  else if (summary.isWarning || done.warnings.length > 0) announce(summary, done.warnings);
  else flash(summary.message);
}

function announce({ message, hasEnded, isWarning }: Summary, warnings: string[]): void {
  const level = isWarning || warnings.length > 0 ? 'warning' : 'info';
  notify(level, [message, ...warnings.slice(0, 1)].join(' '), hasEnded ? { 'Show History': runs('showHistory') } : {});
}
