import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { withLock } from '../files/lock';
import { readBytes, writeInPlace } from '../files/open';
import { statOf } from '../files/read';
import { parseVersioned } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
/** When the current file passes this size it replaces the previous one. */
const MAX_FILE_BYTES = 2_000_000;

const OUTCOMES = ['killed', 'gone', 'skipped', 'denied', 'survived'] as const;
/** `guard`: a command that was held back, in the conversation `id`. */
export const OTHER_KINDS = ['guard', 'container', 'tmux', 'pm2'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface EndedJob {
  name: string;
  command: string;
  cwd?: string;
  /** `command` is only what the program called itself, such as "next-server (v15.1.0)", and will not start it. */
  isTitle?: boolean;
  /** `cwd` may not be the folder that `command` was run in. */
  isFolderUnsure?: boolean;
}

export interface KillResult {
  pid: number;
  name: string;
  command: string;
  outcome: Outcome;
  reasons: string[];
  rssBytes?: number;
  memoryBytes?: number;
  cwd?: string;
  listens?: (number | string)[];
  /** The PID at the top of the tree that it was ended with. */
  root?: number;
  /** On the root alone: the program that the tree was for, and what starts it again. */
  job?: EndedJob;
}

interface Recorded {
  at: string;
  /** manual, kill, run, window, timer, hook or schedule. */
  trigger: string;
  name: string;
  reasons: string[];
}

/** Spelt out, and not inferred from the schema, since the package's declarations have them. */
export type HistoryEntry =
  | (Recorded & Omit<KillResult, 'outcome'> & { kind: 'process'; outcome: Outcome | 'unconfirmed' })
  | (Recorded & { kind: 'subagent'; id: string; outcome: string; tokens?: number })
  | (Recorded &
      Pick<KillResult, 'cwd' | 'listens' | 'memoryBytes'> & {
        kind: (typeof OTHER_KINDS)[number];
        id: string;
        outcome: string;
        command?: string;
      });

export const jobSchema = v.object({
  name: v.string(),
  command: v.string(),
  cwd: v.optional(v.string()),
  isTitle: v.optional(v.boolean()),
  isFolderUnsure: v.optional(v.boolean()),
});

const common = {
  at: v.string(),
  trigger: v.string(),
  name: v.string(),
  reasons: v.array(v.string()),
};

const processFields = {
  ...common,
  pid: v.number(),
  command: v.string(),
  rssBytes: v.optional(v.number()),
  memoryBytes: v.optional(v.number()),
  cwd: v.optional(v.string()),
  listens: v.optional(v.array(v.union([v.number(), v.string()]))),
  root: v.optional(v.number()),
  job: v.optional(jobSchema),
};

/** Written before the first signal. The result, with the same `at` and PID, takes its place. */
const intentSchema = v.object({ kind: v.literal('intent'), ...processFields });

const entrySchema = v.variant('kind', [
  v.object({ kind: v.literal('process'), ...processFields, outcome: v.picklist([...OUTCOMES, 'unconfirmed']) }),
  v.object({
    kind: v.literal('subagent'),
    ...common,
    id: v.string(),
    outcome: v.string(),
    tokens: v.optional(v.number()),
  }),
  v.object({
    kind: v.picklist(OTHER_KINDS),
    ...common,
    id: v.string(),
    outcome: v.string(),
    command: v.optional(v.string()),
    cwd: processFields.cwd,
    listens: processFields.listens,
    memoryBytes: processFields.memoryBytes,
  }),
]);

export type Intent = v.InferOutput<typeof intentSchema>;

const currentFile = (paths: Paths): string => path.join(paths.state, 'history.jsonl');
const previousFile = (paths: Paths): string => path.join(paths.state, 'history.1.jsonl');

export async function appendHistory(paths: Paths, entries: readonly (HistoryEntry | Intent)[]): Promise<void> {
  if (entries.length === 0) return;
  const file = currentFile(paths);
  await withLock(file, () => {
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size > MAX_FILE_BYTES) fs.renameSync(file, previousFile(paths));
    // The newline comes first, so a line that a dying writer left unfinished cannot swallow the next.
    const lines = entries.map((entry) => `\n${JSON.stringify({ format: FORMAT, ...entry })}`);
    writeInPlace(file, lines.join(''), 'a');
  });
}

/** Changes whenever the history does, and costs one `stat`. */
export function historyStamp(paths: Paths): string {
  const stat = fs.statSync(currentFile(paths), { throwIfNoEntry: false });
  return stat ? `${stat.size} ${stat.mtimeMs}` : '';
}

/** Oldest first, without torn lines and those of a newer format. An intent that got no result is `unconfirmed`. */
export function readHistory(paths: Paths): HistoryEntry[] {
  const schema = v.variant('kind', [entrySchema, intentSchema]);
  const lines = [previousFile(paths), currentFile(paths)]
    .flatMap((file) => (statOf(file)?.isFile() ? readBytes(file).toString().split('\n') : []))
    .flatMap((line) => {
      const stored = parseVersioned(line, FORMAT, schema);
      return stored.status === 'ok' ? [stored.value] : [];
    });
  const settled = new Set(lines.flatMap((line) => (line.kind === 'process' ? `${line.at} ${line.pid}` : [])));
  const keyOf = (line: (typeof lines)[number]): string => ('id' in line ? `${line.at} ${line.id}` : '');
  const confirmed = new Set(
    lines.flatMap((line) => ('id' in line && line.outcome !== 'unconfirmed' ? keyOf(line) : [])),
  );
  return lines.flatMap((line) => {
    if ('id' in line && line.outcome === 'unconfirmed' && confirmed.has(keyOf(line))) return [];
    if (line.kind !== 'intent') return line;
    return settled.has(`${line.at} ${line.pid}`) ? [] : { ...line, kind: 'process', outcome: 'unconfirmed' };
  });
}
