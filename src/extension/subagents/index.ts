import * as vscode from 'vscode';
import type { Identity } from '../../platform/types';
import type { SubagentNotice } from '../../reaper/subagents/types';
import type { App, CommandHandler, RowRef } from '../app';
import { endSessions } from '../sessions';
import { ask, flash, notify, runs, withProgress, yieldToFocusedWindow, type Buttons } from '../ui/notify';
import { isSecondClick, mayBeMisaimed, subjectsOf } from '../ui/rows';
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
    ...(isAnswer && offerToEnd(app, notice.owner)),
    ...(!isAnswer && { "Don't Show Again": () => silence('notifyOnSubagents') }),
  });
}

const offerToEnd = (app: App, owner: Identity | undefined): Buttons =>
  owner ? { 'End Session…': () => endSessions(app, [{ owner }]) } : {};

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
  const question = {
    message: `Stop ${subjects.map(({ label }) => `"${label}"`).join(', ')}?`,
    detail: 'The subagents that it started stop too.',
  };
  if (subjects.length === 0 || (mustAsk && !(await ask(question, 'Stop')))) return;
  for (const { subagent } of subjects) {
    if (!subagent) continue;
    const { outcome, message, warnings, unconnected, owner } = await withProgress(
      app.call('stopSubagent', subagent.id),
    );
    const isWarning = outcome === 'needs-hooks' || owner !== undefined || warnings.length > 0;
    notify(isWarning ? 'warning' : 'info', [message, ...warnings.slice(0, 1)].join(' '), {
      // Also keeps the message from being cut to one line.
      ...(outcome === 'stopping' && { 'Show Subagents': runs('showSubagents', { id: subagent.id }) }),
      ...(unconnected && { 'Connect Agent…': runs('connectAgent') }),
      ...offerToEnd(app, owner),
    });
  }
};

async function copyLifecycleContract(app: App): Promise<void> {
  await vscode.env.clipboard.writeText(await app.call('lifecycleContract'));
  flash("Copied the lifecycle contract. Paste it into a subagent's instructions.");
}
