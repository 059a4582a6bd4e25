// Which agent a command line runs.
import { posix } from 'node:path';
import { AGENTS } from '../../agents/index';
import type { AgentDescriptor } from '../../agents/types';
import type { Invocation } from './invocation';

const PACKAGE_ENTRY = /^(?:cli|cli-entry|index|main|npm-loader|)$/;

/** Somewhere in the command line of every agent. */
export const AGENT_WORDS = new RegExp(
  `(?<![a-z])(?:${AGENTS.flatMap(({ programs, packages }) => [...programs, ...packages]).join('|')})(?![a-z])`,
  'i',
);

export const agentRunBy = (invocation: Invocation): AgentDescriptor | undefined =>
  AGENTS.find((agent) => isAgent(invocation, agent));

function isAgent(invocation: Invocation, agent: AgentDescriptor): boolean {
  const { stem, entry, form, args, isAmbiguous, isLocal, package: name = '' } = invocation;
  if (form === 'bare' || form === 'module' || isAmbiguous) return false;
  // Its package also holds tools such as ripgrep, and anyone's script can have an agent's name.
  if (agent.packages.includes(name)) return PACKAGE_ENTRY.test(stem) || entry === name || agent.programs.includes(stem);
  if (agent.installPath?.test(entry)) return true;
  return (
    agent.programs.includes(posix.basename(entry).replace(/\.(?:exe|cmd)$/i, '')) &&
    !agent.namesake?.test([isLocal ? `./${entry}` : entry, ...args].join(' '))
  );
}
