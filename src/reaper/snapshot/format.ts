// The snapshot file. Its times are wall-clock text, and every field but a process's PID may be missing.
import * as v from 'valibot';
import { SESSION_STATES } from '../../agents/types';
import { ATTACHMENT_KINDS, PROBES } from '../../platform/types';

export const SNAPSHOT_FORMAT = 1;
export const MAX_SNAPSHOT_BYTES = 32_000_000;

const text = v.string('must be text');
const amount = v.number('must be a number');
const pid = v.pipe(amount, v.safeInteger('must be a whole number'), v.minValue(0, 'must not be negative'));
const moment = v.pipe(
  text,
  // Without a zone, the same file would be judged differently from machine to machine.
  v.regex(/^\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)$/, 'must be a time such as "2026-12-01T12:00:00Z"'),
  v.transform(Date.parse),
  v.number('is not a time that exists'),
);
const oneOf = <const T extends readonly string[]>(options: T) =>
  v.picklist(options, `must be one of ${options.join(', ')}`);
const list = <T extends v.GenericSchema>(item: T) => v.array(item, 'must be a list');
const object = <T extends v.ObjectEntries>(entries: T) => v.object(entries, 'must be an object');
/** Exporters write null for what they do not have. */
const maybe = <T extends v.GenericSchema>(schema: T) =>
  v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );

const flag = maybe(v.boolean('must be true or false'));
const stream = maybe(oneOf(['peer-alive', 'peer-gone', 'null', 'terminal', 'file']));
const variables = maybe(v.record(text, text, 'must be an object'));
const identity = { pid, startedAt: maybe(moment) };

const attachmentSchema = object({
  kind: oneOf(ATTACHMENT_KINDS),
  peers: list(pid),
  hasUnseenPeer: flag,
  sharers: maybe(list(pid)),
  isSideStream: flag,
});

const processSchema = object({
  ...identity,
  ppid: maybe(pid),
  user: maybe(text),
  command: maybe(text),
  argv: maybe(list(text)),
  executable: maybe(text),
  state: maybe(oneOf(['running', 'stopped', 'zombie'])),
  tty: maybe(text),
  pgid: maybe(pid),
  sid: maybe(pid),
  cwd: maybe(text),
  isFolderDeleted: flag,
  pidSpace: maybe(text),
  innerPid: maybe(pid),
  env: variables,
  stdin: stream,
  stdout: stream,
  stdoutPath: maybe(text),
  listens: maybe(list(v.union([amount, text], 'must be a port or a path'))),
  innerPorts: maybe(list(amount)),
  clients: maybe(amount),
  service: maybe(text),
  detached: flag,
  ignoresHangup: flag,
  isFork: flag,
  hasWindow: flag,
  cpuPercent: maybe(amount),
  cpuMs: maybe(amount),
  rssBytes: maybe(amount),
  attachments: maybe(list(attachmentSchema)),
  unread: maybe(list(oneOf(PROBES))),
});

const sessionSchema = object({
  key: text,
  kind: text,
  state: oneOf(SESSION_STATES),
  owner: maybe(object(identity)),
  ids: list(text),
  name: maybe(text),
  workspace: maybe(text),
  startSlack: maybe(amount),
  deadSince: maybe(moment),
  endedAt: maybe(moment),
  activeUntil: maybe(moment),
  isShared: flag,
  isHost: flag,
  host: maybe(text),
  isHeld: flag,
  inherited: variables,
  terminals: maybe(list(object(identity))),
  processes: list(object({ ...identity, startedBy: maybe(text), detachedWith: maybe(list(text)) })),
  likely: maybe(list(object({ ...identity, startedBy: maybe(text) }))),
  detachedWith: maybe(list(text)),
  detachingCalls: maybe(list(object({ after: moment, until: moment, ways: list(text) }))),
  adopted: maybe(object({ ids: list(text), taskIds: list(text) })),
});

export const snapshotSchema = object({
  format: v.literal(SNAPSHOT_FORMAT, 'is not one that this release can read'),
  platform: oneOf(['linux', 'darwin', 'win32']),
  takenAt: moment,
  user: text,
  selfPid: maybe(pid),
  processes: v.pipe(
    list(processSchema),
    v.nonEmpty('is empty, so the listing failed'),
    v.check((processes) => new Set(processes.map((info) => info.pid)).size === processes.length, 'has a PID twice'),
  ),
  sessions: maybe(list(sessionSchema)),
  leftovers: maybe(list(object({ ...identity, since: moment, isKept: flag }))),
});

export type SnapshotFile = v.InferInput<typeof snapshotSchema>;
