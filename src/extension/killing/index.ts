import os from 'node:os';
import type { Identity } from '../../platform/types';
import type { KillPlan } from '../../reaper/report';
import type { App, CommandHandler } from '../app';
import { ask, flash, notify, runs, withProgress, type Question } from '../ui/notify';
import { isSecondClick, mayBeMisaimed, targetsOf } from '../ui/rows';
import { killQuestion, killSummary, needsNoQuestion, type Summary } from './text';

/** A slow connection can stretch a double-click, so a kill that comes this soon after another always asks. */
const HASTY_MS = 1500;
const CHANGED = 'This has changed since you chose it. Whatever it starts from now on is killed too.';

let killsUnderWay = 0;
let lastKillAt = -Infinity;

export function register(app: App): void {
  app.addCommands({ kill, pickAndKill: () => kill(app), killSessionOrphans });
}

const kill: CommandHandler = (app, ...rows) =>
  killRows(
    app,
    { action: 'kill', placeHolder: 'Choose what to kill, each with its descendants', canPickMany: true },
    ...rows,
  );

const killSessionOrphans: CommandHandler = (app, ...rows) =>
  killRows(
    app,
    { action: 'killSessionOrphans', placeHolder: 'Whose orphans should be killed?', ifNone: 'No session has orphans.' },
    ...rows,
  );

async function killRows(...[app, asking, row, selection]: Parameters<typeof targetsOf>): Promise<void> {
  if (row && isSecondClick()) return;
  const mustAsk = mayBeMisaimed(row, selection);
  await killProcesses(app, await targetsOf(app, asking, row, selection), { mustAsk });
}

interface KillOptions {
  mustAsk?: boolean;
  /** In place of the usual question. */
  wording?: { question(plan: KillPlan): Question; button: string };
}

const USUAL = { question: (plan: KillPlan) => killQuestion(plan, os.hostname()), button: 'Kill' };

/** Each with its descendants. It asks first, unless this is one whole tree that a sweep would end anyway. */
export async function killProcesses(
  app: App,
  chosen: Identity[],
  { mustAsk = false, wording }: KillOptions = {},
): Promise<void> {
  if (chosen.length === 0) return;
  const isHasty = killsUnderWay > 0 || performance.now() - lastKillAt < HASTY_MS;
  killsUnderWay += 1;
  try {
    await confirmAndKill(app, chosen, { mustAsk: mustAsk || isHasty, wording });
  } finally {
    killsUnderWay -= 1;
    lastKillAt = performance.now();
  }
}

/** What is confirmed is what dies: the question comes from a fresh look, and comes again where another differs. */
async function confirmAndKill(app: App, chosen: Identity[], options: KillOptions, changed?: KillPlan): Promise<void> {
  const { mustAsk = false, wording = USUAL } = options;
  const plan = changed ?? (await withProgress(app.call('planKill', chosen)));
  if (plan.trees.length > 0 && (mustAsk || !needsNoQuestion(plan))) {
    const { message, detail } = wording.question(plan);
    const top = wording === USUAL && plan.trees.length === 1 ? plan.trees[0]?.top : undefined;
    const buttons = [wording.button, ...(top ? [`Kill from ${top.name} Down…`] : [])];
    const answer = await ask({ message, detail: changed ? `${CHANGED}\n\n${detail}` : detail }, ...buttons);
    if (top && answer === buttons[1]) await confirmAndKill(app, [top], { mustAsk: true });
    if (answer !== wording.button) return;
  }
  const done = await withProgress(app.call('kill', chosen, { confirmed: plan, mayGrow: changed !== undefined }));
  const summary = killSummary(done.results);
  if (done.changed) await confirmAndKill(app, chosen, { mustAsk: true, wording }, done.changed);
  else if (summary.isWarning || done.warnings.length > 0) announce(summary, done.warnings);
  else flash(summary.message);
}

export function announce({ message, hasEnded, isWarning }: Summary, warnings: string[]): void {
  const level = isWarning || warnings.length > 0 ? 'warning' : 'info';
  notify(level, [message, ...warnings.slice(0, 1)].join(' '), hasEnded ? { 'Show History': runs('showHistory') } : {});
}
