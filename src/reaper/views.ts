// The one place where raw process text becomes the clean text of `report.ts`.
import { AGENTS, labelOf } from '../agents/index';
import type { ProcessInfo, Snapshot } from '../platform/types';
import { cleanCommand, cleanText } from '../text/clean';
import { identityKey, type Table } from './judge/table';
import type { Session, Verdict } from './judge/types';
import { patternFor } from './programs/patterns';
import { unwrap, type Program } from './programs/program';
import type { Finding, ProcessView, SessionView } from './report';

const MAX_NAME = 60;

type Texts = Pick<ProcessView, 'name' | 'command' | 'pattern'>;

/** Programs are shared by equal commands and kept between scans, so each command is redacted once. */
const texts = new WeakMap<Program, Texts>();

export function textsOf(table: Table, info: ProcessInfo): Texts {
  const program = table.programOf(info);
  const known = texts.get(program) ?? {
    name: cleanText(program.name, MAX_NAME) || 'unknown',
    command: cleanCommand(info),
    pattern: patternFor(info, program),
  };
  texts.set(program, known);
  return known;
}

export function viewProcess(table: Table, info: ProcessInfo, session?: Session): ProcessView {
  const { pid, ppid, start, state, rssBytes, cpuPercent, clients, cwd } = info;
  const startedBy = session?.processes.find((entry) => entry.pid === pid && entry.start === start)?.startedBy;
  return {
    pid,
    ppid,
    start,
    ...textsOf(table, info),
    startedAt: wallTime(table.snapshot, start),
    ageMs: Number.isFinite(start) ? Math.max(0, table.snapshot.now - start) : undefined,
    state,
    rssBytes,
    cpuPercent,
    listens: info.listens?.map((listener) => (typeof listener === 'string' ? cleanText(listener) : listener)),
    clients,
    cwd: cwd && cleanText(cwd),
    startedBy: startedBy && cleanText(startedBy),
    taskId: info.stdoutPath && AGENTS.map((agent) => agent.markerOf(info)?.taskId).find(Boolean),
  };
}

export function viewFinding(table: Table, { verdict, kind, tree, claim, reasons }: Verdict): Finding {
  return {
    id: identityKey(tree.root),
    verdict,
    kind,
    ownerless: kind === 'allowlisted' || kind === 'tracked' || kind === 'lost-host',
    killable: kind !== 'defunct',
    name: cleanText(unwrap(table.programOf(tree.lead)).name, MAX_NAME) || 'unknown',
    pattern: textsOf(table, tree.lead).pattern,
    reasons: reasons.map((reason) => cleanText(reason)),
    session: claim?.session.key,
    processes: tree.members.map((info) => viewProcess(table, info, claim?.session)),
  };
}

export function viewSession(table: Table, session: Session, processes: readonly ProcessInfo[] = []): SessionView {
  const { key, kind, state, owner, ids, workspace } = session;
  return {
    key,
    kind,
    label: labelOf(kind),
    state,
    owner,
    ids: ids.map((id) => cleanText(id)),
    workspace: workspace && cleanText(workspace),
    startedAt: owner && wallTime(table.snapshot, owner.start),
    processes: processes.map((info) => viewProcess(table, info, session)),
  };
}

export function wallTime({ takenAt, now }: Snapshot, moment: number): string | undefined {
  const date = new Date(takenAt - now + moment);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
