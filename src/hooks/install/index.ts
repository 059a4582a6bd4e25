import fs from 'node:fs';
import path from 'node:path';
import { withLock } from '../../files/lock';
import { tryReadText } from '../../files/read';
import { writePrivate } from '../../files/write';
import { removeExtensionSchedule } from '../../schedule';
import { jobFile } from '../../schedule/job';
import { installRuntime, removeRuntime, type RuntimeSource } from '../../store/runtime';
import { withdrawMarks } from '../marks';
import { addEntries, emptyContainers, findEntries, hasEntries, removeEntries } from './merge';
import { findReceipt, readReceipts, receiptsFile, setReceipt, type Receipt } from './receipts';
import { readSettings, writeSettings } from './settings-file';
import { type HooksStatus } from './state';
import { hooksStatus, statusOf } from './status';
import { targetOf, type AgentInstall, type InstallContext } from './target';

export { connectionsOf, diagnoseHooks, hooksStatus } from './status';
export type { HooksStatus, InstallContext };

export interface HooksSource extends RuntimeSource {
  by: Receipt['by'];
}

const NEW_SETTINGS = '{}\n';

/** Installs or mends one agent's hooks. Rejects with an InputError, and changes nothing, if its settings are unreadable. */
export async function installHooks(context: InstallContext, agent: string, source: HooksSource): Promise<HooksStatus> {
  const target = targetOf(context, agent);
  const { folder, settingsFile, groups, command } = target;
  await withLock(receiptsFile(context.paths), async () => {
    read(target);
    const old = findReceipt(context.paths, agent, folder);
    await installRuntime(context.paths, source);

    // Read again, and written with no pause between: the agent edits this file too, and knows nothing of our lock.
    const original = read(target);
    const text = original?.trim() ? original : NEW_SETTINGS;
    const wanted = [settingsFile, ...(command.file ? [path.dirname(command.file)] : []), folder];
    const receipt = old ?? {
      agent,
      folder,
      by: source.by,
      created: wanted.filter((file) => !fs.existsSync(file)),
      kept: emptyContainers(text),
      blank: original?.trim() === '' ? original : undefined,
    };
    if (!hasEntries(text, groups)) writeSettings(settingsFile, addEntries(removeEntries(text, receipt.kept), groups));
    // What the person has asked for on the command line outlasts the extension.
    setReceipt(context.paths, agent, folder, source.by === 'cli' ? { ...receipt, by: 'cli' } : receipt);
    if (command.file && tryReadText(command.file) !== command.text) writePrivate(command.file, command.text);
  });
  return statusOf(context, target);
}

export async function uninstallHooks(context: InstallContext, agent: string): Promise<HooksStatus> {
  const target = targetOf(context, agent);
  await uninstall(context, target);
  await removeUnusedRuntime(context);
  return statusOf(context, target);
}

/** For the extension's own uninstall. One failure does not keep the rest from being removed. */
export async function removeExtensionInstalls(context: InstallContext): Promise<void> {
  const failures: unknown[] = [];
  await removeExtensionSchedule(context).catch((error: unknown) => failures.push(error));
  for (const { agent, folder } of readReceipts(context.paths).filter(({ by }) => by === 'extension')) {
    await uninstall(context, targetOf(context, agent, folder)).catch((error: unknown) => failures.push(error));
  }
  await removeUnusedRuntime(context);
  if (failures.length > 0) throw failures[0];
}

const read = ({ settingsFile, groups }: AgentInstall): string | undefined =>
  readSettings(settingsFile, Object.keys(groups));

function uninstall({ paths }: InstallContext, target: AgentInstall): Promise<void> {
  const { agent, folder, settingsFile, command } = target;
  return withLock(receiptsFile(paths), () => {
    const { created = [], kept = [], blank } = findReceipt(paths, agent.id, folder) ?? {};
    const original = read(target);
    if (original?.trim() && findEntries(original).length > 0) {
      withdrawMarks(paths, agent.id);
      const text = removeEntries(original, kept);
      const isBare = text.trim() === NEW_SETTINGS.trim();
      if (isBare && created.includes(settingsFile)) fs.rmSync(settingsFile);
      else writeSettings(settingsFile, isBare ? (blank ?? text) : text);
    }
    if (command.file) fs.rmSync(command.file, { force: true });
    for (const made of [path.join(folder, 'commands'), folder]) {
      if (created.includes(made) && fs.existsSync(made) && fs.readdirSync(made).length === 0) fs.rmdirSync(made);
    }
    setReceipt(paths, agent.id, folder);
  });
}

async function removeUnusedRuntime(context: InstallContext): Promise<void> {
  if (readReceipts(context.paths).length > 0) return;
  if (hooksStatus(context).some(({ state }) => state === 'connected' || state === 'outdated')) return;
  if (!fs.existsSync(jobFile(context.paths))) await removeRuntime(context.paths);
}
