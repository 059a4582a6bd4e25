import * as vscode from 'vscode';
import type { App } from '../app';
import { inert } from '../model/inert';
import { notify, runs, withProgress, type Buttons } from '../ui/notify';
import type { AgentStatus } from '../worker/setup';

export async function connectAgent(app: App): Promise<void> {
  const agent = await pickAgent(await app.call('agents'), "Add Orphan Reaper's hooks to which agent's settings?");
  if (agent) await connect(app, agent);
}

export async function connect(app: App, agent: AgentStatus): Promise<void> {
  const { problems, nextStep = '' } = await withProgress(app.call('connectAgent', agent.id));
  notify(problems.length > 0 ? 'warning' : 'info', [`Connected ${agent.label}.`, ...problems, nextStep].join(' '));
}

export async function disconnectAgent(app: App): Promise<void> {
  const connected = (await app.call('agents')).filter(({ isConnected }) => isConnected);
  if (connected.length === 0) {
    notify('info', 'No agent is connected.');
    return;
  }
  const agent = await pickAgent(connected, "Remove Orphan Reaper's hooks from which agent's settings?");
  if (!agent) return;
  const hasPlugin = await app.call('disconnectAgent', agent.id);
  if (hasPlugin) notify('warning', `The Orphan Reaper plugin still connects ${agent.label}. Remove it in the agent.`);
  else notify('info', `Disconnected ${agent.label}.`);
}

async function pickAgent(agents: AgentStatus[], placeHolder: string): Promise<AgentStatus | undefined> {
  const items = agents.map((agent) => ({
    agent,
    label: agent.label,
    description: inert(agent.state),
    detail: inert(agent.file),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.agent;
}

export async function installSchedule(app: App): Promise<void> {
  await withProgress(app.call('installSchedule'));
  await showSchedule(app);
}

export async function uninstallSchedule(app: App): Promise<void> {
  await withProgress(app.call('uninstallSchedule'));
  notify('info', 'The scheduled sweep is off, and stays off until you install it again.');
}

export async function showSchedule(app: App): Promise<void> {
  const { isInstalled, hasProblems, text } = await withProgress(app.call('scheduleStatus'));
  const buttons: Buttons = isInstalled
    ? { Uninstall: runs('uninstallSchedule') }
    : { Install: runs('installSchedule') };
  notify(hasProblems ? 'warning' : 'info', `Scheduled sweep: ${text}`, buttons);
}
