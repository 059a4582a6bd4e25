import fs from 'node:fs';
import path from 'node:path';
import { HOOKED_AGENTS } from '../../agents';
import type { HookedAgent } from '../../agents/types';
import { tryReadText } from '../../files/read';
import type { Paths } from '../../store/paths';
import { runtimePaths } from '../../store/runtime';
import { InputError } from '../../text/errors';
import { commandFile } from '../check/command-file';
import { hookGroups, type HookGroups } from '../table';
import { invocationOf } from './invocation';

export interface InstallContext {
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

/** What an install puts where, for one agent. */
export interface AgentInstall {
  agent: HookedAgent;
  folder: string;
  settingsFile: string;
  groups: HookGroups;
  /** No file where the agent has no custom commands, or both names are taken. */
  command: { file?: string; text: string };
}

/** The second is for someone who has a /check of their own. */
const COMMAND_NAMES = ['check', 'check-orphans'];

export function targetOf({ paths, env }: InstallContext, id: string, at?: string): AgentInstall {
  const agent = HOOKED_AGENTS.find((each) => each.id === id);
  if (!agent) throw new InputError(`"${id}" is not an agent: use ${HOOKED_AGENTS.map((each) => each.id).join(', ')}`);
  const { settingsFile, commandFormat } = agent.hooks;
  const folder = at ?? agent.home.folder(env);
  const invocation = invocationOf(agent, runtimePaths(paths).hook, env);
  const files = commandFormat
    ? COMMAND_NAMES.map((name) => path.join(folder, 'commands', `${name}.${commandFormat}`))
    : [];
  return {
    agent,
    folder,
    settingsFile: path.join(folder, settingsFile),
    groups: hookGroups(agent, invocation),
    command: {
      file: files.find(isOurs) ?? files.find((file) => !fs.existsSync(file)),
      text: commandFile(agent, invocation),
    },
  };
}

const isOurs = (file: string): boolean => tryReadText(file)?.includes('orphan-reaper-hook') ?? false;
