import * as vscode from 'vscode';
import type { Ending, SubagentNotice } from '../../api/presenting';
import type { App, CommandHandler, RowRef } from '../app';
import { endTargets } from '../killing';
import { flash, notify, runs, yieldToFocusedWindow, type Buttons } from '../ui/notify';
import { isSecondClick, mayBeMisaimed, subjectsOf, targetsOf } from '../ui/rows';
import { readSetting, silence } from '../ui/settings';
import { registerTranscripts, type OpenTranscript } from './transcripts';

export function register(app: App): void {
  const open = registerTranscripts(app);
  app.addCommands({ openTranscript: (_, row) => openTranscript(app, open, row), stopSubagent, copyLifecycleContract });
  app.onEvent((event) => event.type === 'notice' && app.inBackground(announce(app, event.notice)));
}

async function announce(app: App, notice: SubagentNotice): Promise<void> {
  // A stop that fails answers what the person asked for, so it is never silenced.
  const isAnswer = notice.kind === 'stop-failed';
  if (!isAnswer && !readSetting('notifyOnSubagents')) return;
  await yieldToFocusedWindow();
  if (!(await app.call('claimNotice', notice))) return;
  notify('warning', notice.message, {
    'Show Subagents': runs('showSubagents', { id: notice.subagentIds[0] }),
    ...(isAnswer && offerToEnd(app, notice)),
    ...(!isAnswer && { "Don't Show Again": () => silence('notifyOnSubagents') }),
  });
}

/** Only where the session has an `owner` of its own does its end stop the subagents. */
const offerToEnd = (app: App, { owner, session }: Pick<SubagentNotice, 'owner' | 'session'>): Buttons =>
  owner && session ? { 'End Session…': () => endTargets(app, [{ kind: 'session', id: session }]) } : {};

async function openTranscript(app: App, open: OpenTranscript, row?: RowRef): Promise<void> {
  const [placeHolder, ifNone] = ['Whose transcript should be opened?', 'There are no subagents.'];
  const [subject] = await subjectsOf(app, { action: 'openTranscript', placeHolder, ifNone }, row);
  if (subject?.subagent) await open(subject.subagent.id, subject.label);
}

const stopSubagent: CommandHandler = async (app, row, selection) => {
  const [placeHolder, ifNone] = ['Which subagent should stop, with its subtree?', 'No subagent is running.'];
  if (row && isSecondClick()) return;
  const mustAsk = row !== undefined && mayBeMisaimed(app, row, selection);
  const subjects = await subjectsOf(app, { action: 'stopSubagent', placeHolder, ifNone }, row, selection);
  await endTargets(app, targetsOf('stopSubagent', subjects), { mustAsk, tell: (ending) => tellOfStops(app, ending) });
};

function tellOfStops(app: App, { targets, warnings }: Ending): void {
  for (const { id, stop } of targets) {
    if (!stop) continue;
    const { outcome, message, unconnected, owner } = stop;
    const isWarning = outcome === 'needs-hooks' || owner !== undefined || warnings.length > 0;
    notify(isWarning ? 'warning' : 'info', [message, ...warnings.slice(0, 1)].join(' '), {
      // Also keeps the message from being cut to one line.
      ...(outcome === 'stopping' && { 'Show Subagents': runs('showSubagents', { id }) }),
      ...(unconnected && { 'Connect Agent…': runs('connectAgent') }),
      ...offerToEnd(app, stop),
    });
  }
}

async function copyLifecycleContract(app: App): Promise<void> {
  await vscode.env.clipboard.writeText(await app.call('lifecycleContract'));
  flash("Copied the lifecycle contract. Paste it into a subagent's instructions.");
}
