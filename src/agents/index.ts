import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import type { AgentDescriptor, HookedAgent, SessionKind } from './types';

/** An agent that is only recognised needs no folder: its row here is one call of `recognise`. */
export const AGENTS: readonly AgentDescriptor[] = [claude, codex, gemini];

export const HOOKED_AGENTS = AGENTS.filter((agent): agent is HookedAgent => !!agent.hooks && !!agent.home);

const OTHER_LABELS: Partial<Record<SessionKind, string>> = { run: 'run', window: 'Editor window' };

export const agentOf = (kind: SessionKind): AgentDescriptor | undefined => AGENTS.find(({ id }) => id === kind);

export const isKnownKind = (kind: SessionKind): boolean => (agentOf(kind) ?? OTHER_LABELS[kind]) !== undefined;

export const labelOf = (kind: SessionKind): string => agentOf(kind)?.label ?? OTHER_LABELS[kind] ?? kind;
