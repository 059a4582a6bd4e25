import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { qwen } from './qwen';
import { RECOGNISED } from './recognised';
import type { AgentDescriptor, HookedAgent, SessionKind } from './types';

export const AGENTS: readonly AgentDescriptor[] = [
  claude,
  codex,
  gemini,
  copilot,
  cursor,
  opencode,
  qwen,
  ...RECOGNISED,
];

export const HOOKED_AGENTS = AGENTS.filter((agent): agent is HookedAgent => !!agent.hooks && !!agent.home);

const OTHER_LABELS: Partial<Record<SessionKind, string>> = { run: 'run', window: 'Editor window' };

export const agentOf = (kind: SessionKind): AgentDescriptor | undefined => AGENTS.find(({ id }) => id === kind);

export const isKnownKind = (kind: SessionKind): boolean => (agentOf(kind) ?? OTHER_LABELS[kind]) !== undefined;

export const labelOf = (kind: SessionKind): string => agentOf(kind)?.label ?? OTHER_LABELS[kind] ?? kind;
