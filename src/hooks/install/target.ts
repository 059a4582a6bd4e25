import fs from 'node:fs';
import path from 'node:path';
import { HOOKED_AGENTS } from '../../agents';
import type { HookedAgent } from '../../agents/types';
import { homesOf } from '../../store/homes';
import type { Paths } from '../../store/paths';
import { runtimePaths } from '../../store/runtime';
import { InputError } from '../../text/errors';
import { commandFile } from '../check/command-file';
import { hookGroups } from '../table';
import { commandFileIn } from './command';
import { connectionOf, type Connection } from './connection';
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
  connection: Connection;
  /** No file where the agent has no custom commands, or both names are taken. */
  command: { file?: string; text: string };
}

export function targetOf(context: InstallContext, id: string, at?: string): AgentInstall {
  const agent = HOOKED_AGENTS.find((each) => each.id === id);
  if (!agent) throw new InputError(`"${id}" is not an agent: use ${HOOKED_AGENTS.map((each) => each.id).join(', ')}`);
  const folder = at ?? homeInUse(context, agent);
  const settingsFile = path.join(folder, agent.hooks.settingsFile);
  const invocation = invocationOf(agent, runtimePaths(context.paths).hook, context.env);
  return {
    agent,
    folder,
    settingsFile,
    connection: connectionOf(agent, settingsFile, hookGroups(agent, invocation)),
    command: { file: commandFileIn(agent, folder), text: commandFile(agent, invocation) },
  };
}

/** The one that our own environment names, unless that was never used and a running agent was seen to use another. */
function homeInUse(context: InstallContext, agent: HookedAgent): string {
  const usual = agent.home.folder(context.env);
  return context.env[agent.home.variable]
    ? usual
    : (homesOf(context, agent).find((home) => fs.existsSync(home)) ?? usual);
}
