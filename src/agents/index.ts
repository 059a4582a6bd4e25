import { claude } from './claude/descriptor';
import { codex } from './codex';
import { gemini } from './gemini';
import type { AgentDescriptor, SessionKind } from './types';

export const AGENTS: readonly AgentDescriptor[] = [claude, codex, gemini];

export const agentOf = (kind: SessionKind): AgentDescriptor | undefined => AGENTS.find(({ id }) => id === kind);

export const labelOf = (kind: SessionKind): string =>
  agentOf(kind)?.label ?? (kind === 'run' ? 'run' : 'Editor window');
