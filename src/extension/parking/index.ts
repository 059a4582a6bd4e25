// Parking sessions, and the notices that offer it.
import * as vscode from 'vscode';
import type { Runaway } from '../../api/presenting';
import { count } from '../../text/format';
import type { App, CommandHandler } from '../app';
import { endTargets } from '../killing';
import { flash, notify, withProgress, yieldToFocusedWindow } from '../ui/notify';
import { isSecondClick, subjectsOf, targetsOf } from '../ui/rows';
import { readSetting, silence } from '../ui/settings';
import { atMost } from '../ui/words';
import { resumeSession } from './resume';

const ifNone = 'No running session has a conversation that could be resumed.';
const IDLE_TIMES = [
  { label: 'Idle for an hour or more', idle: 3_600_000 },
  { label: 'Idle for ten minutes or more', idle: 600_000 },
  { label: 'All that are idle', idle: 0 },
];

export function register(app: App): void {
  app.addCommands({ parkSession, parkIdleSessions, resumeSession, dismissParked });
  app.onEvent((event) => event.type === 'runaway' && app.inBackground(announce(app, event.runaway)));
}

const parkSession: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const asking = {
    action: 'park',
    placeHolder: 'Which sessions should be parked?',
    canPickMany: true,
    ifNone,
  } as const;
  await endTargets(app, targetsOf('park', await subjectsOf(app, asking, row, selection)));
};

async function parkIdleSessions(app: App): Promise<void> {
  const choices = await withProgress(
    Promise.all(IDLE_TIMES.map(async ({ label, idle }) => ({ label, ...(await app.call('chooseToPark', { idle })) }))),
  );
  const items = choices.flatMap((choice) =>
    choice.targets.length > 0 ? { ...choice, description: count(choice.targets.length, 'session') } : [],
  );
  if (items.length === 0) {
    notify('info', ['No idle session can be parked.', ...atMost(choices.at(-1)?.passedOver ?? [], 3)].join(' '));
    return;
  }
  const isSame = items.every(({ targets }) => targets.length === items[0]?.targets.length);
  const picked = isSame
    ? items[0]
    : await vscode.window.showQuickPick(items, { placeHolder: 'Which sessions should be parked?' });
  if (picked) await endTargets(app, picked.targets);
}

const dismissParked: CommandHandler = async (app, row, selection) => {
  if (row && isSecondClick()) return;
  const asking = {
    action: 'dismiss',
    placeHolder: 'Which parked sessions should be forgotten?',
    canPickMany: true,
    ifNone: 'No session is parked.',
  } as const;
  for (const { parked } of await subjectsOf(app, asking, row, selection)) {
    if (parked) flash(`Dismissed ${await app.call('dismiss', parked.key)}. Its agent still has the conversation.`);
  }
};

async function announce(app: App, runaway: Runaway): Promise<void> {
  if (!readSetting('notifyOnRunaways')) return;
  await yieldToFocusedWindow();
  if (!(await app.call('claimRunaway', runaway))) return;
  const { message, targets } = runaway;
  const offer = targets[0]?.kind === 'park' ? 'Park…' : targets[0]?.kind === 'session' ? 'End Session…' : 'Kill…';
  notify('warning', message, {
    [offer]: () => endTargets(app, targets, { mustAsk: true }),
    "Don't Show Again": () => silence('notifyOnRunaways'),
  });
}
