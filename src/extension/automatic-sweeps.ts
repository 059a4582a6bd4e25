import * as vscode from 'vscode';
import type { App } from './app';
import { onSettingChange, readSetting, silence } from './settings';
import { notify, runs } from './ui/notify';

const MIN_INTERVAL_MS = 2000;
const MAX_INTERVAL_MS = 7 * 24 * 3_600_000;
/** Windows that are restored together open within this time. */
const OPENED_TOGETHER_MS = 3000;

/** Of several windows, one sweeps and the others find that it has. Only the one that swept has anything to announce. */
async function sweepAutomatically(app: App, trigger: 'window' | 'timer', unlessSweptWithin: number): Promise<void> {
  const { summary, warnings } = await app.call('sweep', { trigger, unlessSweptWithin });
  for (const warning of warnings) app.log.warn(warning);
  if (!summary) return;
  app.log.info(summary.message);
  // What cannot be ended would be announced again by every sweep. It stays in the view.
  if (!summary.hasEnded || !readSetting('notifyOnSweep')) return;
  notify(summary.isWarning ? 'warning' : 'info', summary.message, {
    'Show History': runs('showHistory'),
    "Don't Show Again": () => silence('notifyOnSweep'),
  });
}

export async function sweepOnOpen(app: App): Promise<void> {
  if (readSetting('sweepOnOpen') === true) await sweepAutomatically(app, 'window', OPENED_TOGETHER_MS);
}

export function startSweepTimer(app: App): vscode.Disposable[] {
  let timer: NodeJS.Timeout | undefined;
  function restart(): void {
    clearInterval(timer);
    const minutes = Number(readSetting('sweepIntervalMinutes'));
    if (!(minutes > 0)) return;
    const interval = Math.min(MAX_INTERVAL_MS, Math.max(MIN_INTERVAL_MS, minutes * 60_000));
    // Less than the whole interval, or this window's own last sweep would count as recent.
    timer = setInterval(() => app.inBackground(sweepAutomatically(app, 'timer', interval * 0.9)), interval);
  }
  restart();
  return [onSettingChange('sweepIntervalMinutes', restart), new vscode.Disposable(() => clearInterval(timer))];
}
