// Random tables, with cycles, self-parents, reused PIDs and missing fields.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ago, claudeEnv, examineRows, session } from '../../support/tables.mjs';

const maybe = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const mostly = (usual, ...others) =>
  fc.oneof({ weight: 6, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) });
const stream = maybe(fc.constantFrom('peer-gone', 'peer-gone', 'peer-alive', 'null', 'file', 'terminal'));
const SERVERS = ['notes-mcp', 'keep-mcp', 'npm exec notes-mcp'];
const COMMANDS = [
  ...SERVERS,
  'sh -c a;b',
  'claude',
  'claude -p x',
  'python3 job.py',
  'keep-job',
  'tmux',
  'bash',
  '',
  'chromium --headless --user-data-dir=/tmp/a',
];

const fields = fc.record({
  ppid: fc.oneof(fc.constant(1), fc.integer({ min: 0, max: 14 })),
  command: fc.constantFrom(...COMMANDS),
  user: mostly('dev', 'guest', undefined),
  start: mostly(ago(60), ago(1), ago(100), NaN),
  env: fc.constantFrom(undefined, {}, claudeEnv(500), claudeEnv(501), claudeEnv(502), { ORPHAN_REAPER_RUN: 'run-400' }),
  state: mostly(undefined, 'zombie', 'stopped'),
  tty: mostly(undefined, 'pts/0'),
  stdin: stream,
  stdout: stream,
  listens: mostly(undefined, [80]),
  clients: mostly(undefined, 1),
  service: mostly(undefined, 'systemd'),
  detached: mostly(undefined, true),
});
const tables = fc.record({
  rows: fc
    .array(fields, { minLength: 1, maxLength: 12 })
    .map((all) => all.map((each, index) => ({ pid: index + 2, ...each }))),
  platform: fc.constantFrom('linux', 'darwin', 'win32'),
  selfPid: fc.integer({ min: 2, max: 30 }),
});
const sessions = [
  session('claude', 500, 'crashed'),
  session('claude', 501, 'ended'),
  session('claude', 502, 'live'),
  session('run', 400, 'crashed'),
];

const judge = ({ rows, ...options }) =>
  examineRows(rows, { ...options, sessions, config: { protect: ['keep-*'] } }).verdicts;
const reaped = (table) =>
  judge(table)
    .filter(({ verdict }) => verdict === 'reap')
    .flatMap(({ tree }) => tree.members);

function parentIn(rows, child) {
  const parent = rows.find(({ pid }) => pid === child.ppid);
  return parent?.start > child.start ? undefined : parent;
}

/** Checks each reaped process, and that the tables do produce kills. */
function forEachReaped(seed, check) {
  let seen = 0;
  const property = fc.property(tables, (table) => {
    const doomed = reaped(table);
    seen += doomed.length;
    for (const info of doomed) check(info, table, doomed);
  });
  fc.assert(property, { seed, numRuns: 1500 });
  expect(seen).toBeGreaterThan(300);
}

test('nothing protected, foreign, unreadable, shared or in use is reaped', () => {
  forEachReaped(11, (info) => {
    expect(info.command).not.toMatch(/^keep-|^tmux/);
    expect(info).toMatchObject({ user: 'dev', service: undefined, clients: undefined });
    expect(info.start).not.toBeNaN();
  });
});

test('nothing is reaped under a parent that stays, unless it is a server whose input is closed', () => {
  forEachReaped(12, (info, { rows }, doomed) => {
    expect([0, info.pid]).not.toContain(info.ppid);
    const parent = parentIn(rows, info);
    if (!parent || doomed.includes(parent)) return;
    const below = [info];
    for (const each of below) {
      below.push(...doomed.filter((child) => parentIn(rows, child) === each && !below.includes(child)));
    }
    expect(below.some(({ stdin }) => stdin === 'peer-gone')).toBe(true);
    expect(below.some(({ command }) => SERVERS.includes(command))).toBe(true);
  });
});

test('the reaper and its ancestors are never reaped', () => {
  forEachReaped(13, (info, { rows, selfPid }) => {
    let link = rows.find(({ pid }) => pid === selfPid);
    for (let depth = 0; link && depth < rows.length; depth += 1, link = parentIn(rows, link)) {
      expect(link).not.toBe(info);
    }
  });
});

test('a PID is in at most one finding', () => {
  const check = (table) => {
    const pids = judge(table).flatMap(({ tree }) => tree.members.map(({ pid }) => pid));
    expect(new Set(pids).size).toBe(pids.length);
  };
  fc.assert(fc.property(tables, check), { seed: 14, numRuns: 1500 });
});

const LOST = {
  environment: ['env'],
  terminal: ['tty'],
  streams: ['stdin', 'stdout'],
  sockets: ['listens', 'clients'],
  service: ['service'],
  detached: ['detached'],
};

test.each(Object.entries(LOST))('a failed %s probe never turns a verdict into reap', (probe, lost) => {
  const check = (table, failing) => {
    const before = reaped(table).map(({ pid }) => pid);
    const fail = (info) => ({ ...info, ...Object.fromEntries(lost.map((name) => [name, undefined])), unread: [probe] });
    const rows = table.rows.map((info, index) => (failing[index] ? fail(info) : info));
    expect(before).toEqual(expect.arrayContaining(reaped({ ...table, rows }).map(({ pid }) => pid)));
  };
  fc.assert(fc.property(tables, fc.array(fc.boolean(), { minLength: 12, maxLength: 12 }), check), {
    seed: 15,
    numRuns: 1000,
  });
});
