// The notice that an agent has exited and left jobs running.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { LeftRunning } from '../../reaper/leftovers/notice';
import type { App } from '../app';
import { killProcesses } from '../killing';
import { flash, notify, yieldToFocusedWindow } from '../ui/notify';
import { readSetting, silence } from '../ui/settings';
import { keep, keepProcesses, unkeep } from './keeping';
import { describeLeft } from './text';

/** What follows its agent does so within this time. */
const SETTLE_MS = 3000;
const DELAYS = { '10 minutes': '10m', '1 hour': '1h', '8 hours': '8h', '1 day': '1d' };

export function register(app: App): void {
  app.addCommands({ keep, unkeep });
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
    'Always…': () => chooseHabit(app),
  });
}

/** A notification has room for three buttons. */
async function chooseHabit(app: App): Promise<void> {
  const choices = [
    ...Object.entries(DELAYS).map(([words, value]) => ({
      label: `End leftovers after ${words}`,
      description: `"reapLeftoversAfter": "${value}"`,
      async apply() {
        await app.call('setReapLeftoversAfter', value);
        flash(
          `Leftovers are due ${words} after their session ends, unless they are in use or were detached on purpose.`,
        );
      },
    })),
    {
      label: 'Don’t tell me about leftovers',
      description: 'They stay in the view',
      apply: () => silence('notifyOnLeftovers'),
    },
  ];
  const placeHolder = 'What should happen to what an agent leaves running when it exits?';
  await (await vscode.window.showQuickPick(choices, { placeHolder, ignoreFocusOut: true }))?.apply();
}
