import { buildOverview } from '../../api/presenting';
import { messageOf } from '../../text/errors';
import type { App } from '../app';
import { announce } from '../killing';
import { sweepSummary } from '../killing/text';
import { notify, runs, withProgress, yieldToFocusedWindow } from '../ui/notify';
import { onSettingChange, readSetting, silence } from '../ui/settings';
import { repeatSweeps } from './timer';

const MIN_INTERVAL_MS = 2000;
const MAX_INTERVAL_MS = 7 * 24 * 3_600_000;
/** Windows that are restored together open within this time. */
const OPENED_TOGETHER_MS = 3000;

export async function register(app: App): Promise<void> {
  app.addCommands({ sweep });
  startTimer(app);
  await app.scanned;
  if (readSetting('sweepOnOpen') === true) await sweepAutomatically(app, 'window', OPENED_TOGETHER_MS);
}

async function sweep(app: App): Promise<void> {
  const done = await withProgress(app.call('sweep', { trigger: 'manual' }));
  const { later, review } = buildOverview({ findings: done.review }).totals;
  const left = `${later.jobs > 0 ? ` ${later.jobs} left for a later sweep.` : ''}${review.jobs > 0 ? ` ${review.jobs} left to review.` : ''}`;
  announce(
    sweepSummary(done) ?? { message: `Nothing to sweep up.${left}`, hasEnded: false, isWarning: false },
    done.warnings,
  );
}

/** Of several windows the focused one sweeps and announces, and the others then find that it has. */
async function sweepAutomatically(app: App, trigger: 'window' | 'timer', recentMs: number): Promise<void> {
  const askedAt = performance.now();
  await yieldToFocusedWindow();
  const unlessSweptWithin = recentMs + performance.now() - askedAt;
  const done = await app.call('sweep', { trigger, unlessSweptWithin });
  const summary = sweepSummary(done);
  for (const warning of done.warnings) app.log.warn(warning);
  if (!summary) return;
  app.log.info(summary.message);
  // What cannot be ended would be announced again by every sweep. It stays in the view.
  if (!summary.hasEnded || !readSetting('notifyOnSweep')) return;
  notify(summary.isWarning ? 'warning' : 'info', summary.message, {
    'Show History': runs('showHistory'),
    "Don't Show Again": () => silence('notifyOnSweep'),
  });
}

function startTimer(app: App): void {
  let stop: (() => void) | undefined;
  function restart(): void {
    stop?.();
    const minutes = Number(readSetting('sweepIntervalMinutes'));
    if (Number.isNaN(minutes) || minutes <= 0) return;
    stop = repeatSweeps({
      interval: Math.min(MAX_INTERVAL_MS, Math.max(MIN_INTERVAL_MS, minutes * 60_000)),
      sinceLastSweep: () => app.call('sinceLastSweep'),
      sweep: (recentMs) => sweepAutomatically(app, 'timer', recentMs),
      onError: (error) => app.log.error(messageOf(error)),
    });
  }
  restart();
  app.context.subscriptions.push(onSettingChange('sweepIntervalMinutes', restart), { dispose: () => stop?.() });
}
