// The one place where raw process text becomes the clean text of `report.ts`.
import { AGENTS } from '../agents/index';
import type { ProcessInfo, Snapshot } from '../platform/types';
import { cleanCommand, cleanText } from '../text/clean';
import { commandLineOf } from './command-line';
import { wordingOf } from './judge/index';
import { isKept } from './judge/leftovers';
import { identityKey, type Table } from './judge/table';
import type { Facts, Session, Verdict } from './judge/types';
import { commandPatternFor, patternFor } from './programs/naming';
import { unwrap, type Program } from './programs/program';
import type { Finding, ProcessView, Reason } from './report';

export const MAX_NAME = 60;

/** Programs are shared by equal commands and kept between scans, so each command is redacted once. */
const texts = new WeakMap<Program, Pick<ProcessView, 'name' | 'command'>>();
const commandLines = new WeakMap<Program, ReturnType<typeof commandLineOf>>();
const patterns = new WeakMap<Program, { cwd?: string; pattern: string }>();

export function textsOf(table: Table, info: ProcessInfo): Pick<ProcessView, 'name' | 'command'> {
  const program = table.programOf(info);
  const known = texts.get(program) ?? {
    name: cleanText(program.name, MAX_NAME) || 'unknown',
    command: cleanCommand(info),
  };
  texts.set(program, known);
  return known;
}

function typedOf(table: Table, info: ProcessInfo): ReturnType<typeof commandLineOf> {
  const program = table.programOf(info);
  const known = commandLines.get(program) ?? commandLineOf(info, program);
  if (known.commandLine === textsOf(table, info).command) delete known.commandLine;
  commandLines.set(program, known);
  return known;
}

function patternOf({ table, rules }: Facts, info: ProcessInfo): string {
  const program = table.programOf(info);
  const known = patterns.get(program);
  if (known && known.cwd === info.cwd) return known.pattern;
  const pattern = patternFor(info, program, rules.files) ?? commandPatternFor(info);
  patterns.set(program, { cwd: info.cwd, pattern });
  return pattern;
}

export const cleanReasons = (reasons: readonly Reason[]): Reason[] =>
  reasons.map(({ code, text }) => ({ code, text: cleanText(text) }));

export const cleanListens = <Listens extends ProcessInfo['listens']>(listens: Listens) =>
  listens?.map((listener) => (typeof listener === 'string' ? cleanText(listener) : listener)) as Listens;

export function viewProcess(facts: Facts, info: ProcessInfo, session?: Session): ProcessView {
  const { table } = facts;
  const { pid, ppid, start, state, rssBytes, cpuPercent, cpuMs, clients, cwd } = info;
  const startedBy = session?.processes.find((entry) => entry.pid === pid && entry.start === start)?.startedBy;
  return {
    pid,
    ppid,
    start,
    ...textsOf(table, info),
    ...typedOf(table, info),
    isWrapper: table.programOf(info).role === 'wrapper',
    pattern: patternOf(facts, info),
    startedAt: wallTime(table.snapshot, start),
    ageMs: Number.isFinite(start) ? Math.max(0, table.snapshot.now - start) : undefined,
    state,
    rssBytes,
    memoryBytes: info.memoryBytes ?? rssBytes,
    cpuPercent,
    cpuMs,
    listens: cleanListens(info.listens),
    clients,
    cwd: cwd && cleanText(cwd),
    startedBy: startedBy && cleanText(startedBy),
    taskId: info.stdoutPath && AGENTS.map((agent) => agent.markerOf(info)?.taskId).find(Boolean),
  };
}

export function viewFinding(facts: Facts, judged: Verdict): Finding {
  const { table } = facts;
  const { verdict, kind, tree, tie, dueAt = NaN } = judged;
  const [evidence, vetoes] = [cleanReasons(judged.evidence), cleanReasons(judged.vetoes)];
  return {
    id: identityKey(tree.root),
    verdict,
    kind,
    ownerless: judged.orphaned !== undefined && kind !== 'busy',
    killable: kind !== 'defunct',
    name: cleanText(unwrap(table.programOf(tree.lead)).name, MAX_NAME) || 'unknown',
    pattern: patternOf(facts, tree.lead),
    reasons: wordingOf({ evidence, vetoes }),
    evidence,
    vetoes,
    dueAt: wallTime(table.snapshot, dueAt),
    isKept: isKept(facts, tree.members) || undefined,
    session: tie?.session.key,
    processes: tree.members.map((info) => viewProcess(facts, info, tie?.starter ?? tie?.session)),
  };
}

export function wallTime({ takenAt, now }: Snapshot, moment: number): string | undefined {
  const date = new Date(takenAt - now + moment);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
