import fs from 'node:fs';
import path from 'node:path';
import { HOOKED_AGENTS } from '../../agents';
import { tryReadText } from '../../files/read';
import type { Check } from '../../platform/types';
import { readRuntime } from '../../store/runtime';
import { messageOf } from '../../text/errors';
import { lastFailure, logFile } from '../log';
import { isEdited } from './command';
import { findReceipt } from './receipts';
import { describeStatus, isConnected, type HooksStatus } from './state';
import { targetOf, type AgentInstall, type InstallContext } from './target';

const GUARD =
  'Its commands that would end another session’s processes, or yours, are refused ("guard": false in the config switches that off).';
const RECENT_MS = 24 * 60 * 60 * 1000;

export const hooksStatus = (context: InstallContext): HooksStatus[] =>
  HOOKED_AGENTS.map(({ id }) => statusOf(context, targetOf(context, id)));

export function statusOf({ paths }: InstallContext, target: AgentInstall): HooksStatus {
  const { agent, folder, settingsFile, connection, command } = target;
  const base = { agent: agent.id, label: agent.label, isPresent: fs.existsSync(folder), settingsFile };
  try {
    const text = connection.read() ?? '';
    const isBlank = text.trim() === '';
    const settings = isBlank ? {} : connection.settingsIn(text);
    const hasPlugin = agent.hooks.plugin?.isEnabled(settings) ?? false;
    if (isBlank || !connection.hasHooks(text)) return { ...base, state: 'absent', hasPlugin, problems: [] };

    const receipt = findReceipt(paths, agent.id, folder);
    const faults = [
      !connection.isCurrent(text) && 'The hooks differ from those of this release.',
      command.file !== undefined &&
        tryReadText(command.file) !== command.text &&
        !isEdited(command, receipt?.commandDigest) &&
        `${command.file} is missing or out of date.`,
      !readRuntime(paths)?.executables.length && 'The program that the hooks run, or its Node, is gone.',
    ].filter((fault) => fault !== false);
    const disabledBy = agent.hooks.disabledBy?.(settings);
    const usage = command.file ? ` /${path.parse(command.file).name} lists orphans.` : '';
    return {
      ...base,
      state: faults.length > 0 ? 'outdated' : 'connected',
      hasPlugin,
      installedBy: receipt?.by,
      problems: [
        ...faults.map((fault) => `${fault} Install the hooks again.`),
        ...(disabledBy ? [`No hook runs while ${disabledBy} in ${settingsFile}.`] : []),
      ],
      nextStep:
        (agent.hooks.nextStep ?? 'Sessions that start from now on are tracked.') +
        usage +
        (agent.hooks.guard ? ` ${GUARD}` : ''),
    };
  } catch (error) {
    return { ...base, state: 'unreadable', hasPlugin: false, problems: [messageOf(error)] };
  }
}

export function diagnoseHooks(context: InstallContext): Check[] {
  const checks = hooksStatus(context)
    .filter(({ isPresent }) => isPresent)
    .map((status): Check => {
      const name = `${status.label} hooks`;
      if (status.problems.length > 0) return { name, status: 'limited', detail: status.problems.join(' ') };
      if (isConnected(status)) return { name, status: 'ok', detail: describeStatus(status) };
      return { name, status: 'limited', detail: `not connected: run "orphan-reaper hooks install ${status.agent}"` };
    });
  const failure = lastFailure(context.paths);
  if (failure && Date.now() - Date.parse(failure.at) < RECENT_MS) {
    const detail = `a hook failed at ${failure.at}: ${failure.message} (${logFile(context.paths)})`;
    checks.push({ name: 'Hook log', status: 'limited', detail });
  }
  return checks;
}
