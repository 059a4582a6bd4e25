// Our /check file in an agent's home. Once the person has edited it, it is theirs.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { HookedAgent } from '../../agents/types';
import { tryReadText } from '../../files/read';

/** The second is for someone who has a /check of their own. */
const NAMES = ['check', 'check-orphans'];
const LAUNCHER = /(['"])[^'"]*orphan-reaper-hook/g;

const filesOf = ({ hooks: { commandFormat } }: HookedAgent, folder: string): string[] =>
  commandFormat ? NAMES.map((name) => path.join(folder, 'commands', `${name}.${commandFormat}`)) : [];

const isOurs = (file: string): boolean => tryReadText(file)?.includes('orphan-reaper-hook') ?? false;

/** Where it is or would go. Undefined where the agent has no custom commands, or both names are taken. */
export function commandFileIn(agent: HookedAgent, folder: string): string | undefined {
  const files = filesOf(agent, folder);
  return files.find(isOurs) ?? files.find((file) => !fs.existsSync(file));
}

/** What the person types for it, if it is there. A plugin's gives way to a command of the same name. */
export function installedCommand(agent: HookedAgent, env: NodeJS.ProcessEnv): string | undefined {
  const files = filesOf(agent, agent.home.folder(env));
  const ours = files.find(isOurs);
  if (ours) return `/${path.parse(ours).name}`;
  if (!agent.hooks.plugin || !env[agent.hooks.plugin.rootVariable]) return undefined;
  return fs.existsSync(files[0] ?? '') ? '/orphan-reaper:check' : '/check';
}

/** The same wherever the launcher is. */
export const digestOf = (text: string): string =>
  createHash('sha256').update(text.replace(LAUNCHER, '$1')).digest('hex');

/** `written`: the digest of what an install, perhaps by another release, put there. */
export function isEdited({ file, text }: { file?: string; text: string }, written?: string): boolean {
  const found = file === undefined ? undefined : tryReadText(file);
  return found !== undefined && ![digestOf(text), written].includes(digestOf(found));
}
