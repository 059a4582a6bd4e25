// What the extension says unasked, each thing once across all windows.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { SessionKind } from '../agents/types';
import type { SubagentNotice } from '../reaper/subagents/types';
import type { App } from './app';
import { connect } from './commands/setup';
import { readSetting, silence } from './settings';
import { notify, runs } from './ui/notify';

/** Longer than any window's poll, so that the one the person is looking at gets there first. */
const UNFOCUSED_DELAY_MS = 6000;

async function yieldToFocusedWindow(): Promise<void> {
  if (!vscode.window.state.focused) await sleep(UNFOCUSED_DELAY_MS);
}

export async function announceSubagents(app: App, notice: SubagentNotice): Promise<void> {
  if (!readSetting('notifyOnSubagents')) return;
  await yieldToFocusedWindow();
  if (!(await app.call('claimNotice', notice))) return;
  notify('warning', notice.message, {
    'Show Subagents': runs('orphans.focus'),
    "Don't Show Again": () => silence('notifyOnSubagents'),
  });
}

export async function offerToConnect(app: App, kind: SessionKind): Promise<void> {
  await yieldToFocusedWindow();
  const agent = await app.call('claimConnectOffer', kind);
  if (!agent) return;
  notify(
    'info',
    `${agent.label} runs on this machine. Connect it, so that whatever it starts is tracked and swept up after a crash?`,
    {
      Connect: () => connect(app, agent),
      'No, Thanks': () => undefined,
    },
  );
}

export async function settleSchedule(app: App): Promise<void> {
  if (await app.call('selfInstallSchedule')) {
    notify(
      'info',
      'Orphan Reaper added a scheduled task that sweeps every 15 minutes, also while the editor is closed.',
      {
        'Turn Off': runs('uninstallSchedule'),
      },
    );
    return;
  }
  await yieldToFocusedWindow();
  if (!(await app.call('claimScheduleOffer'))) return;
  notify('info', 'Sweep up orphans every 15 minutes, also while the editor is closed?', {
    'Install Scheduled Sweep': runs('installSchedule'),
    'No, Thanks': () => undefined,
  });
}
