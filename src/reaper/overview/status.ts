// How a job or process stands, and which actions that gives it.
import type { Finding, FindingKind, Standing } from '../report';
import type { Action, Status } from './types';

const READING: Action[] = ['explain', 'copyDetails'];

const CONDITIONS: Partial<Record<FindingKind, Status['condition']>> = {
  'pile-up': 'pile-up',
  busy: 'busy',
  stopped: 'stopped',
  defunct: 'defunct',
};

export function standingOf({ verdict, dueAt, isKept }: Pick<Finding, 'verdict' | 'dueAt' | 'isKept'>): Standing {
  if (verdict === 'reap' || dueAt !== undefined) return 'zombie';
  return isKept ? 'kept' : 'review';
}

export function listedStatus(finding: Finding): Status {
  const { dueAt, kind, ownerless, killable, reasons, processes } = finding;
  const standing = standingOf(finding);
  const deciding: Action[] = standing === 'kept' ? ['unkeep', 'protect'] : ['keep', 'protect', 'alwaysReap'];
  return {
    standing,
    dueAt,
    condition: CONDITIONS[kind],
    isOrphan: ownerless,
    reasons,
    actions: killable ? [...READING, ...deciding, 'kill'] : READING,
    tree: processes.map(({ pid, start }) => ({ pid, start })),
  };
}

/** Who holds a running process. */
export interface Holder {
  name: string;
  /** It may run in a terminal of this editor window. Another window's jobs do not. */
  mayShowTerminal: boolean;
}

export const runningStatus = ({ name, mayShowTerminal }: Holder): Status => ({
  standing: 'running',
  reasons: [`It runs in ${name}`],
  actions: [...READING, ...(mayShowTerminal ? (['showTerminal'] as const) : []), 'protect', 'kill'],
});

/** It offers its session's actions in place of Kill, so that the question says what is at stake. */
export const ownerStatus = (sessionActions: readonly Action[]): Status => ({
  standing: 'running',
  isOwner: true,
  reasons: ['The session runs in it'],
  actions: [...READING, ...sessionActions],
});

export const protectedStatus = (rule: string): Status => ({
  standing: 'protected',
  rule,
  reasons: [`The rule "${rule}" spares it`],
  actions: [...READING, 'unprotect'],
});
