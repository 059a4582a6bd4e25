import os from 'node:os';
import { processTarget, type Ask, type Ending, type Target } from '../../api/presenting';
import type { Identity } from '../../platform/types';
import type { App, CommandHandler } from '../app';
import { ask, flash, notify, runs, withProgress } from '../ui/notify';
import { isSecondClick, mayBeMisaimed, subjectsOf, targetsOf } from '../ui/rows';
import { endingSummary, needsNoQuestion, questionOn, type Summary } from './text';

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

async function killRows(...[app, asking, row, selection]: Parameters<typeof subjectsOf>): Promise<void> {
  if (row && isSecondClick()) return;
  const mustAsk = mayBeMisaimed(app, row, selection);
  await endTargets(app, targetsOf(asking.action, await subjectsOf(app, asking, row, selection)), { mustAsk });
}

/** Each with its descendants. */
export const killProcesses = (app: App, chosen: Identity[], options?: EndOptions): Promise<void> =>
  endTargets(app, chosen.map(processTarget), options);

interface EndOptions {
  mustAsk?: boolean;
  /** In place of the question's first line and its button, with a sentence for each thing that stays. */
  framing?: { message: string; button: string; passedOver: string[] };
  /** In place of the usual summary. */
  tell?: (ending: Ending) => void;
}

/** It asks first, unless this is one whole tree that a sweep would end anyway, or one subagent. */
export async function endTargets(
  app: App,
  targets: Target[],
  { mustAsk = false, framing, tell }: EndOptions = {},
): Promise<void> {
  if (targets.length === 0) return;
  const isHasty = killsUnderWay > 0 || performance.now() - lastKillAt < HASTY_MS;
  let instead: Identity | undefined;
  const confirm: Ask = async (plan, isAgain) => {
    if (!mustAsk && !isHasty && !isAgain && needsNoQuestion(plan)) return true;
    const { message, detail, button } = {
      ...questionOn({ ...plan, passedOver: [...plan.passedOver, ...(framing?.passedOver ?? [])] }, os.hostname()),
      ...framing,
    };
    const top = plan.targets.length === 0 && plan.trees.length === 1 ? plan.trees[0]?.top : undefined;
    const wider = top ? [`Kill from ${top.name} Down…`] : [];
    const answer = await ask({ message, detail: isAgain ? `${CHANGED}\n\n${detail}` : detail }, button, ...wider);
    if (answer !== undefined && wider.includes(answer)) instead = top;
    return answer === button;
  };

  killsUnderWay += 1;
  try {
    const ending = await withProgress(app.call('end', targets, confirm));
    const summary = endingSummary(ending);
    // A parked session has a row with that button, and an ended one has none.
    const ended = ending.targets.find(({ kind, canResume }) => kind === 'session' && canResume && targets.length === 1);
    if (instead) await killProcesses(app, [instead], { mustAsk: true });
    else if (tell) tell(ending);
    else if (summary.isWarning || ending.warnings.length > 0) announce(summary, ending.warnings);
    else if (ended) notify('info', summary.message, { Resume: runs('resumeSession', { session: ended.id }) });
    else if (!ending.isDeclined) flash(summary.message);
  } finally {
    killsUnderWay -= 1;
    lastKillAt = performance.now();
  }
}

export function announce({ message, hasEnded, isWarning }: Summary, warnings: string[]): void {
  const level = isWarning || warnings.length > 0 ? 'warning' : 'info';
  notify(level, [message, ...warnings.slice(0, 1)].join(' '), hasEnded ? { 'Show History': runs('showHistory') } : {});
}
