import fs from 'node:fs';
import path from 'node:path';
import { withLock } from '../../files/lock';
import { tryReadText } from '../../files/read';
import { writePrivate } from '../../files/write';
import { removeExtensionSchedule } from '../../schedule';
import { extensionsWith } from '../../schedule/extension-presence';
import { jobFile } from '../../schedule/job';
import { installRuntime, removeRuntime, type RuntimeSource } from '../../store/runtime';
import { withdrawMarks } from '../marks';
import { digestOf, isEdited } from './command';
import { findReceipt, readReceipts, receiptsFile, setReceipt, type Receipt } from './receipts';
import { writeSettings } from './settings-file';
import { type HooksStatus } from './state';
import { hooksStatus, statusOf } from './status';
import { targetOf, type AgentInstall, type InstallContext } from './target';

export { diagnoseHooks, hooksStatus } from './status';
export type { HooksStatus, InstallContext };

export interface HooksSource extends RuntimeSource {
  by: Receipt['by'];
}

/** Installs or mends one agent's hooks. Rejects with an InputError, and changes nothing, if its settings are unreadable. */
export async function installHooks(context: InstallContext, agent: string, source: HooksSource): Promise<HooksStatus> {
  const target = targetOf(context, agent);
  const { folder, settingsFile, connection, command } = target;
  await withLock(receiptsFile(context.paths), async () => {
    connection.read();
    const old = findReceipt(context.paths, agent, folder);
    await installRuntime(context.paths, source);

    // Read again, and written with no pause between: the agent edits this file too, and knows nothing of our lock.
    const original = connection.read();
    const text = original?.trim() ? original : connection.bare;
    const wanted = [settingsFile, ...foldersOf(target)];
    const receipt: Receipt = old ?? {
      agent,
      folder,
      by: source.by,
      created: wanted.filter((file) => !fs.existsSync(file)),
      kept: connection.keptIn(text),
      blank: original?.trim() === '' ? original : undefined,
    };
    if (!connection.isCurrent(text)) writeSettings(settingsFile, connection.add(text, receipt.kept));
    if (source.by === 'extension') receipt.extensions = extensionsWith(receipt.extensions, source);
    const isOursToWrite = !isEdited(command, old?.commandDigest);
    if (command.file && isOursToWrite) receipt.commandDigest = digestOf(command.text);
    // What the person has asked for on the command line outlasts the extension.
    setReceipt(context.paths, agent, folder, source.by === 'cli' ? { ...receipt, by: 'cli' } : receipt);
    if (command.file && isOursToWrite && tryReadText(command.file) !== command.text) {
      writePrivate(command.file, command.text);
    }
  });
  return statusOf(context, target);
}

export async function uninstallHooks(context: InstallContext, agent: string): Promise<HooksStatus> {
  const target = targetOf(context, agent);
  await uninstall(context, target);
  await removeUnusedRuntime(context);
  const { file } = target.command;
  const nextStep = file && fs.existsSync(file) ? `${file} stays, because it has been edited.` : undefined;
  return { ...statusOf(context, target), nextStep };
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

/** Those that an install may have to make, the innermost first. */
const foldersOf = ({ folder, settingsFile, command }: AgentInstall): string[] => [
  ...new Set([path.dirname(command.file ?? settingsFile), path.dirname(settingsFile), folder]),
];

function uninstall({ paths }: InstallContext, target: AgentInstall): Promise<void> {
  const { agent, folder, settingsFile, connection, command } = target;
  return withLock(receiptsFile(paths), () => {
    const { created = [], kept = [], blank, commandDigest } = findReceipt(paths, agent.id, folder) ?? {};
    const original = connection.read();
    if (original?.trim() && connection.hasHooks(original)) {
      withdrawMarks(paths, agent.id);
      const text = connection.remove(original, kept);
      const isBare = text.trim() === connection.bare.trim();
      if (text === '' || (isBare && created.includes(settingsFile))) fs.rmSync(settingsFile);
      else writeSettings(settingsFile, isBare ? (blank ?? text) : text);
    }
    if (command.file && !isEdited(command, commandDigest)) fs.rmSync(command.file, { force: true });
    for (const made of foldersOf(target)) {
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
