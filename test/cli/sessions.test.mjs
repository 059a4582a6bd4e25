// Where the memory went and what was ended, on real processes.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { linuxTest, newWorld, trackedTest } from '../support/live.mjs';
import { idle, listening } from '../support/world.mjs';

/** A server as Claude Code's Bash tool starts it. */
const toolShell = (world) =>
  `source /dev/null && eval 'PORT=0 ${process.execPath} ${world.write('web.js', idle(listening))} '"'"'a b'"'"'' < /dev/null && pwd -P`;

trackedTest('sessions gives each its name, idle time, memory and ports', async () => {
  const world = newWorld();
  const [busy, quiet] = [await world.claudeSession(), await world.claudeSession()];
  const stated = { name: 'fix-login', status: 'idle', statusUpdatedAt: Date.now() - 3 * 3_600_000 - 60_000 };
  fs.writeFileSync(quiet.file, JSON.stringify({ ...JSON.parse(fs.readFileSync(quiet.file, 'utf8')), ...stated }));
  const web = await world.job(`(${toolShell(world)}) &`, busy.env);

  const { sessions } = await world.json(['sessions']);
  const [first, second] = [busy, quiet].map(({ pid }) => sessions.find(({ owner }) => owner?.pid === pid));
  expect(first).toMatchObject({ kind: 'claude', state: 'live', listens: [web.port()], cpuPercent: expect.any(Number) });
  expect(first).not.toHaveProperty('idleMs');
  const held = [first.ownerProcess, ...first.processes].reduce((sum, { memoryBytes }) => sum + memoryBytes, 0);
  expect(first.memoryBytes).toBe(held);
  // Several copies of Node share its code.
  expect(first.ownerProcess.memoryBytes).toBeLessThan(first.ownerProcess.rssBytes * 0.8);
  expect(second).toMatchObject({ name: 'fix-login', listens: [], processes: [] });

  const { stdout } = await world.reaper(['sessions']);
  expect(stdout).toMatch(new RegExp(`Claude Code +fix-login +${quiet.pid} +~ +live +3h \\d+m +[\\d.]+ MB +\\d+%\n`));
  expect(stdout).toMatch(new RegExp(`${busy.pid} .* :${web.port()}\n`));
  expect((await world.reaper(['scan'])).stdout).toMatch(/\n\d+ live sessions hold [\d.]+ [MG]B and listen on .*\n$/);
});

trackedTest('scan and history show a job’s own command, and one row for its tree', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  const web = await world.job(`bash -c "$LINE" &`, { ...session.env, LINE: toolShell(world) });
  await session.exit();
  const command = `PORT=0 ${process.execPath} ${path.join(world.home, 'web.js')} 'a b'`;
  const { stdout } = await world.reaper(['scan']);
  expect(stdout).toContain(command);
  expect(stdout).not.toContain('eval');

  const { results } = await world.json(['kill', '--review']);
  const root = results[0].pid;
  expect((await world.json(['history', '--since', '1h'])).entries).toMatchObject([
    { pid: root, root, job: { name: 'web.js', command, cwd: world.home } },
    { pid: web.pid, root, cwd: world.home, listens: [web.port()], memoryBytes: expect.any(Number) },
  ]);
  expect((await world.reaper(['history'])).stdout.trim().split('\n').slice(1)).toEqual([
    expect.stringMatching(new RegExp(`killed +${root} +web.js \\+1 +[\\d.]+ MB +:${web.port()} +~ +By you\\. `)),
    '',
    expect.stringMatching(new RegExp(`^In all, ending 1 job freed [\\d.]+ MB and 1 port \\(:${web.port()}\\)\\.$`)),
  ]);
});

linuxTest('history shows the entries of an earlier release, and --since leaves out what is older', async () => {
  const world = newWorld();
  const line = (name, hours) => {
    const at = new Date(Date.now() - hours * 3_600_000).toISOString();
    const entry = { at, trigger: 'schedule', pid: 7, name, command: name, outcome: 'killed', reasons: ['Why'] };
    return JSON.stringify({ format: 1, kind: 'process', ...entry, rssBytes: 5e7 });
  };
  world.write('reaper/history.jsonl', [line('older', 30), line('newer', 3)].join('\n'));
  const shown = async (...args) => (await world.reaper(['history', ...args])).stdout;
  expect(await shown()).toMatch(/older +50 MB +By the scheduled sweep\. Why\n.*newer/);
  expect((await shown('--since', '1d')).match(/older|newer/g)).toEqual(['newer', 'newer']);
  expect(await shown()).toMatch(/freed 100 MB\.\nSwept up most often: older \(1 ×, 50 MB\), newer/);
  expect(await shown('--since', '1h')).toBe('Nothing has been ended in the last 1h.\n');
});
