// The notice that an agent has exited and left jobs running.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LeftRunning } from '../../api/presenting';
import type { App } from '../app';
import { killProcesses } from '../killing';
import { notify, yieldToFocusedWindow } from '../ui/notify';
import { readSetting } from '../ui/settings';
import { chooseForLeftovers } from './habit';
import { keep, keepProcesses, unkeep } from './keeping';
import { describeLeft } from './text';

/** What follows its agent does so within this time. */
const SETTLE_MS = 3000;

export function register(app: App): void {
  app.addCommands({ keep, unkeep, chooseForLeftovers });
  let isWaiting = false;
  async function look(): Promise<void> {
    isWaiting = true;
    await Promise.all([sleep(SETTLE_MS), yieldToFocusedWindow()]);
    isWaiting = false;
    const left = await app.call('claimLeftovers');
    if (left && readSetting('notifyOnLeftovers')) announce(app, left);
  }
  app.context.subscriptions.push(
    app.onEvent(({ type }) => {
      if (type === 'view' && !isWaiting) app.inBackground(look());
    }),
  );
}

function announce(app: App, left: LeftRunning): void {
  const identitiesOf = (count?: number) =>
    left.findings.flatMap(({ processes }) => processes.slice(0, count).map(({ pid, start }) => ({ pid, start })));
  notify('info', describeLeft(left), {
    'End Them': () => killProcesses(app, identitiesOf(1)),
    Keep: () => keepProcesses(app, identitiesOf()),
    'Always…': () => chooseForLeftovers(app),
  });
}
