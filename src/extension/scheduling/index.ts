// The scheduled sweep.
import { describeSchedule } from '../../schedule/wording';
import type { App } from '../app';
import { notify, runs, withProgress, yieldToFocusedWindow, type Buttons } from '../ui/notify';

export function register(app: App): void {
  app.addCommands({ installSchedule, uninstallSchedule, showSchedule });
  app.inBackground(app.scanned.then(() => settle(app)));
}

/** On Windows it installs itself, and elsewhere it is offered once. */
async function settle(app: App): Promise<void> {
  if (await app.call('selfInstallSchedule')) {
    const notice =
      'Orphan Reaper added a scheduled task that sweeps every 15 minutes, also while the editor is closed.';
    notify('info', notice, { 'Turn Off': runs('uninstallSchedule') });
    return;
  }
  await yieldToFocusedWindow();
  if (!(await app.call('claimScheduleOffer'))) return;
  const buttons = { 'Install Scheduled Sweep': runs('installSchedule'), 'No, Thanks': () => undefined };
  notify('info', 'Sweep up orphans every 15 minutes, also while the editor is closed?', buttons);
}

async function installSchedule(app: App): Promise<void> {
  await withProgress(app.call('installSchedule'));
  await showSchedule(app);
}

async function uninstallSchedule(app: App): Promise<void> {
  await withProgress(app.call('uninstallSchedule'));
  notify('info', 'The scheduled sweep is off, and stays off until you install it again.');
}

async function showSchedule(app: App): Promise<void> {
  const status = await withProgress(app.call('scheduleStatus'));
  const buttons: Buttons = {
    ...(status.installed ? {} : { Install: runs('installSchedule') }),
    ...(status.scheduler ? { Uninstall: runs('uninstallSchedule') } : {}),
  };
  const text = ['Scheduled sweep:', describeSchedule(status), ...status.problems].join(' ');
  notify(status.problems.length > 0 ? 'warning' : 'info', text, buttons);
}
