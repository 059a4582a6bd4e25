// Nothing is lost and nothing is wrongly killed. Faults that need a namespace of their own are in test/isolated.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../src/reaper/context.ts';
import { scan } from '../../src/reaper/scan.ts';
import { sweep } from '../../src/reaper/sweep.ts';
import { isLinux, newWorld, trackedTest } from '../support/live.mjs';
import { CLI, isAlive } from '../support/world.mjs';

const HOOK = path.join(path.dirname(CLI), 'hook.js');
const preload = (name, env) => ({
  env: {
    NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL(`../fixtures/${name}.cjs`, import.meta.url)))}`,
    ...env,
  },
});
const times = (n, make) => Promise.all(Array.from({ length: n }, (_, index) => make(index)));
const stateFiles = (world) =>
  (fs.existsSync(world.state) ? fs.readdirSync(world.state, { recursive: true }) : []).map((name) =>
    path.join(world.state, name),
  );

/** Runs a hook with this test's process as its agent. */
function hook(world, action, input, { env } = {}) {
  const { child, done } = world.spawnReaper(['claude', action], {
    cli: HOOK,
    env: { CLAUDE_PID: String(process.pid), ...env },
  });
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  return done;
}

describe.runIf(isLinux)('faults', () => {
  test('eight sweepers and twenty hooks at once', { timeout: 180_000 }, async () => {
    const world = newWorld();
    world.write('reaper/config.json', { minAge: 0 });
    const orphans = await times(6, (index) => world.strand(world.server(`mcp-${index}`)));
    const owned = await world.start(world.server());
    const runs = await Promise.all([
      times(8, () => world.reaper(['sweep'])),
      times(20, (index) => hook(world, 'start', { session_id: `s${index}` })),
    ]);

    expect(runs.flat().map(({ code, stderr }) => ({ code, stderr }))).toEqual(Array(28).fill({ code: 0, stderr: '' }));
    const killed = (await world.json(['history'])).entries.filter(({ outcome }) => outcome === 'killed');
    expect(killed.map(({ pid }) => pid).sort()).toEqual(orphans.map(({ pid }) => pid).sort());
    expect((await world.json(['scan'])).sessions.find(({ owner }) => owner.pid === process.pid).ids).toHaveLength(20);
    expect(world.members()).toEqual([owned.pid]);
  });

  test.each([
    ['the config', (world, options) => world.reaper(['protect', 'add', `late-${options.env.DIE_AT}`], options)],
    [
      'the history',
      async (world, options) => world.reaper(['kill', String((await world.start(world.server())).pid)], options),
    ],
    ['a session', (world, options) => hook(world, 'start', { session_id: `late-${options.env.DIE_AT}` }, options)],
  ])('SIGKILL in the middle of each write to %s', { timeout: 180_000 }, async (_, act) => {
    const world = newWorld();
    await world.json(['protect', 'add', 'early']);
    const early = await world.start(world.server());
    await world.json(['kill', String(early.pid)]);
    await hook(world, 'start', { session_id: 'early' });

    let deaths = 0;
    while ((await act(world, preload('die-while-writing', { DIE_AT: String(deaths + 1) }))).signal === 'SIGKILL') {
      deaths += 1;
      const [report, { protect }, { entries }] = await Promise.all(
        [['scan'], ['protect', 'list'], ['history']].map((args) => world.json(args)),
      );
      expect(report.warnings).toEqual([]);
      expect([
        protect[0],
        entries[0].pid,
        report.sessions.find(({ owner }) => owner.pid === process.pid).ids[0],
      ]).toEqual(['early', early.pid, 'early']);
      for (const lock of stateFiles(world).filter((file) => file.endsWith('.lock'))) fs.utimesSync(lock, 0, 0);
    }
    expect(deaths).toBeGreaterThan(0);
  });

  test.each([
    ['whose holder has just died', 0],
    ['from before the clock was set back', 86_400],
  ])('a lock %s delays a sweep, and loses no history', async (_, ahead) => {
    const world = newWorld();
    const { pid } = await world.strand(world.server());
    for (const name of ['last-sweep.lock', 'history.jsonl.lock']) {
      fs.mkdirSync(path.join(world.state, name), { recursive: true });
      fs.utimesSync(path.join(world.state, name), 0, Date.now() / 1000 + ahead);
    }
    expect(await world.sweep()).toMatchObject({ results: [{ pid, outcome: 'killed' }], warnings: [] });
    expect((await world.json(['history'])).entries).toHaveLength(1);
  });

  test.each([86_400_000, -86_400_000])('a clock jump of %i ms ages no orphan and ends no session', async (shift) => {
    const world = newWorld();
    const session = await world.claudeSession();
    await world.job(`"${process.execPath}" ${world.write('job.js')} &`, session.env);
    await world.strand(world.server());
    await world.json(['scan']);
    expect(await world.json(['sweep'], preload('shift-clock', { CLOCK_SHIFT_MS: String(shift) }))).toMatchObject({
      results: [],
      findings: [{ verdict: 'review', name: 'mcp-server-memory' }],
    });
  });

  test('where the kernel does not count references as expected, no server is taken to have lost its client', async () => {
    const world = newWorld();
    const { pid } = await world.start(world.server());
    const options = preload('flat-reference-counts');
    expect(await world.findingOf(pid, options)).toBeUndefined();
    expect((await world.json(['doctor'], options)).checks).toContainEqual(
      expect.objectContaining({ name: 'Closed input', status: 'limited' }),
    );
  });

  test('processes that vanish during scans make no orphan of their children', async () => {
    const world = newWorld();
    const server = world.write('bin/notes-mcp', '#!/bin/sh\nexit');
    const churn = spawn('sh', ['-c', `for i in $(seq 3000); do sh -c '${server}; true'; done`], {
      env: world.env,
      stdio: 'ignore',
    });
    await once(churn, 'spawn');
    const context = createContext(world.env);
    for (let scans = 0; scans < 40; scans += 1) {
      expect((await scan(context, { minAge: 0 })).findings.filter(({ ownerless }) => ownerless)).toEqual([]);
    }
  });

  test('automatic sweeps obey autoReap and one another, and a manual one does neither', async () => {
    const world = newWorld();
    const context = createContext(world.env);
    const timer = () => sweep(context, { trigger: 'timer', unlessSweptWithin: 3_600_000 });
    expect((await Promise.all([timer(), timer()])).map(({ skipped }) => skipped).sort()).toEqual(['recent', undefined]);
    world.write('reaper/config.json', { autoReap: false, minAge: 0 });
    const { pid } = await world.strand(world.server());
    expect(await sweep(context, { trigger: 'hook' })).toMatchObject({ skipped: 'paused', results: [] });
    expect((await sweep(context, { trigger: 'manual' })).results).toMatchObject([{ pid, outcome: 'killed' }]);
  });
});

const DAMAGE = {
  'is truncated': (file) => fs.truncateSync(file, 30),
  'is of a newer format': (file) =>
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"format":1', '"format":2')),
  'is from before a reboot': (file) => fs.renameSync(file, file.replace(/-\w+\.json$/, '-otherboot.json')),
};

trackedTest.each(Object.keys(DAMAGE))(
  'a crashed run whose record %s keeps its job, and the record stays',
  async (fault) => {
    const world = newWorld();
    const { child } = world.spawnReaper(['run', '--', process.execPath, world.write('job.js')], {
      env: { READY: 'job' },
      stdio: 'ignore',
    });
    const pid = await world.ready('job');
    child.kill('SIGKILL');
    await once(child, 'exit');
    const records = () => stateFiles(world).filter((file) => /run-.*\.json$/.test(file));
    DAMAGE[fault](records()[0]);
    const before = records().map((file) => fs.readFileSync(file, 'utf8'));

    expect((await world.json(['sweep'])).results).toEqual([]);
    expect(isAlive(pid)).toBe(true);
    expect(records().map((file) => fs.readFileSync(file, 'utf8'))).toEqual(before);
  },
);
