// An agent's hooks.
import * as vscode from 'vscode';
import { describeStatus, isConnected, type HooksStatus } from '../../hooks/install/state';
import type { App } from '../app';
import { notify, withProgress, yieldToFocusedWindow } from '../ui/notify';
import { inert } from '../ui/words';

export function register(app: App): void {
  app.addCommands({ connectAgent, disconnectAgent });
  app.inBackground(app.scanned.then(() => noteConnections(app)));
  const kindsSeen = new Set<string>();
  app.onEvent((event) => {
    for (const kind of event.type === 'view' ? event.view.kindsSeen : []) {
      if (!kindsSeen.has(kind)) app.inBackground(offerToConnect(app, kind));
      kindsSeen.add(kind);
    }
  });
}

/** The walkthrough's step is ticked by this key. */
async function noteConnections(app: App): Promise<void> {
  const hasConnected = (await app.call('hooksStatus')).some(isConnected);
  await vscode.commands.executeCommand('setContext', 'orphanReaper.hasConnectedAgent', hasConnected);
}

async function offerToConnect(app: App, kind: string): Promise<void> {
  await yieldToFocusedWindow();
  const status = (await app.call('hooksStatus')).find(({ agent }) => agent === kind);
  // Claimed for a connected agent too, so that disconnecting it does not bring the offer.
  if (!status || !(await app.call('claimOffer', `connect-${kind}`)) || isConnected(status)) return;
  const offer = `${status.label} runs on this machine. Connect it, so that whatever it starts is tracked and swept up after a crash, and its kills of what is not its own are refused?`;
  notify('info', offer, { Connect: () => connect(app, status), 'No, Thanks': () => undefined });
}

async function connectAgent(app: App): Promise<void> {
  const status = await pickAgent(await app.call('hooksStatus'), "Add Orphan Reaper's hooks to which agent's settings?");
  if (status) await connect(app, status);
}

async function connect(app: App, { agent, label }: HooksStatus): Promise<void> {
  const { problems, nextStep = '' } = await withProgress(app.call('installHooks', agent));
  app.inBackground(noteConnections(app));
  notify(problems.length > 0 ? 'warning' : 'info', [`Connected ${label}.`, ...problems, nextStep].join(' '));
}

async function disconnectAgent(app: App): Promise<void> {
  // Settings that cannot be read may hold the hooks, and the attempt says what is wrong with them.
  const connected = (await app.call('hooksStatus')).filter((each) => isConnected(each) || each.state === 'unreadable');
  if (connected.length === 0) {
    notify('info', 'No agent is connected.');
    return;
  }
  const status = await pickAgent(connected, "Remove Orphan Reaper's hooks from which agent's settings?");
  if (!status) return;
  const { hasPlugin, label, nextStep = '' } = await app.call('uninstallHooks', status.agent);
  app.inBackground(noteConnections(app));
  if (hasPlugin) notify('warning', `The Orphan Reaper plugin still connects ${label}. Remove it in the agent.`);
  else notify('info', `Disconnected ${label}. ${nextStep}`.trimEnd());
}

/** Those on this machine come first. */
async function pickAgent(statuses: HooksStatus[], placeHolder: string): Promise<HooksStatus | undefined> {
  const items = statuses
    .toSorted((a, b) => Number(b.isPresent) - Number(a.isPresent))
    .map((status) => ({
      status,
      label: status.label,
      description: describeStatus(status),
      detail: inert(status.settingsFile),
    }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.status;
}
