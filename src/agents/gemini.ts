import { geminiHooks } from './gemini-hooks';
import type { AgentDescriptor, AgentMode } from './types';

export const gemini: AgentDescriptor = {
  id: 'gemini',
  label: 'Gemini CLI',
  programs: ['gemini'],
  packages: ['@google/gemini-cli'],
  variables: ['GEMINI_CLI'],
  hooks: geminiHooks,
  modeOf,
  markerOf: ({ env }) => (env?.GEMINI_CLI ? { pids: [] } : undefined),
};

function modeOf(args: readonly string[]): AgentMode {
  if (args.includes('--acp') || args.includes('--experimental-acp')) return 'hosted';
  return args.some((arg) => /^(?:-p|--prompt)(?:=|$)/.test(arg)) ? 'one-shot' : 'interactive';
}
