// The built command line, on recorded tables, so on every platform.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratchPaths } from '../support/scratch.mjs';
import { CLI } from '../support/world.mjs';

const { snapshot } = JSON.parse(
  fs.readFileSync(new URL('../fixtures/cases/mac-leak-npm-exec-port.json', import.meta.url), 'utf8'),
);
let paths;
beforeEach(() => void (paths = scratchPaths()));

const reaper = (...args) =>
  spawnSync(process.execPath, [CLI, ...args], {
    env: { ...process.env, ORPHAN_REAPER_HOME: paths.state, FORCE_COLOR: '1' },
    encoding: 'utf8',
  });

function saved(content) {
  const file = path.join(paths.state, 'snapshot.json');
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, undefined, 1));
  return file;
}

const verdicts = (...args) =>
  JSON.parse(reaper('scan', '--json', ...args).stdout).findings.map(({ verdict, processes }) => [
    verdict,
    ...processes.map(({ pid }) => pid),
  ]);

test('scan is the default, and gives a table with no colour off a terminal', () => {
  const { status, stdout } = reaper('--snapshot', saved(snapshot));
  expect(status).toBe(0);
  expect(stdout).toMatch(/^zombie +34100 +8d +mcp-server +npm exec @dollhousemcp\/mcp-server$/m);
  expect(stdout).toContain('It has 1 connected client');
  expect(stdout).not.toContain('\x1b');
});

test('scan --json has the documented shape', () => {
  expect(JSON.parse(reaper('scan', '--json', '--snapshot', saved(snapshot)).stdout)).toMatchObject({
    format: 1,
    takenAt: '2026-12-01T12:00:00.000Z',
    findings: [
      {
        verdict: 'reap',
        kind: 'allowlisted',
        name: 'mcp-server',
        reasons: expect.any(Array),
        processes: [{ pid: 34100, ppid: 1 }, { pid: 34134 }],
      },
      { verdict: 'review', processes: [{ pid: 3950 }, { pid: 3991, listens: [41715], clients: 1 }] },
    ],
    sessions: [],
  });
});

test('--min-age and protect change the verdicts', () => {
  const file = saved(snapshot);
  expect(verdicts('--snapshot', file, '--min-age', '30d').map(([verdict]) => verdict)).toEqual(['review', 'review']);
  expect(reaper('protect', 'add', '@dollhousemcp/*').stdout).toContain('is now protected');
  expect(JSON.parse(reaper('protect', 'list', '--json').stdout)).toEqual({ format: 1, protect: ['@dollhousemcp/*'] });
  expect(verdicts('--snapshot', file)).toEqual([]);
  reaper('protect', 'remove', '@dollhousemcp/*');
  expect(verdicts('--snapshot', file)).toHaveLength(2);
});

test('a snapshot reads the same with a BOM, CRLF, comments and trailing commas', () => {
  const clean = verdicts('--snapshot', saved(snapshot));
  const text = JSON.stringify(snapshot, undefined, 1).replace(/\n}$/, ', // end\n}').replaceAll('\n', '\r\n');
  expect(verdicts('--snapshot', saved(`\ufeff${text}`))).toEqual(clean);
});

test.each([
  ['is empty, so the listing failed', { ...snapshot, processes: [] }],
  ['has a PID twice', { ...snapshot, processes: [{ pid: 1 }, { pid: 1 }] }],
  ['"processes.0.pid" must be a number', { ...snapshot, processes: [{ pid: '1' }] }],
  ['"takenAt" must be a time', { ...snapshot, takenAt: '01/12/2026' }],
  ['"user" is missing', { ...snapshot, user: undefined }],
  ['"format" is not one that this release can read', { ...snapshot, format: 2 }],
  ['line 1: ', '{"format": 1, "proc'],
])('refuses a snapshot: %s', (message, content) => {
  expect(reaper('scan', '--snapshot', saved(content))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('refuses a snapshot past the size limit', () => {
  const file = saved('');
  fs.truncateSync(file, 32_000_001);
  expect(reaper('scan', '--snapshot', file)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('larger than the limit of 32 MB'),
  });
});

test.each([
  [['swep'], "unknown command or argument 'swep'"],
  [['sweep', '--min-age', '5'], 'a duration with a unit'],
  [['sweep', '--snapshot', 'x'], "unknown option '--snapshot'"],
  [['kill', '0'], 'a PID, or a port'],
  [['kill', '--', '-1'], 'a PID, or a port'],
  [['run'], 'missing required argument'],
  [['scan', '--snapshot', 'no-such-file'], 'There is no file'],
  [['protect', 'remove', 'x'], 'is not in the list'],
])('exits with 2 for %j', (args, message) => {
  expect(reaper(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([['scan'], ['sweep'], ['kill', '999999999']])('%s refuses an invalid config, by line', (...args) => {
  fs.writeFileSync(paths.config, '{\n"protects": []}');
  expect(reaper(...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('line 2: "protects" is not a known setting'),
  });
});

test('doctor passes here, and fails on an invalid config', () => {
  expect(JSON.parse(reaper('doctor', '--json').stdout).checks).toContainEqual(
    expect.objectContaining({ name: 'Process list', status: 'ok' }),
  );
  fs.writeFileSync(paths.config, '{');
  expect(reaper('doctor')).toMatchObject({ status: 2, stdout: expect.stringMatching(/^failed +Config/m) });
});
