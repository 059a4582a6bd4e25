import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { writeSession } from '../../support/claude-home.mjs';
import { newWorld, trackedTest as test } from '../../support/live.mjs';
import { startSession } from '../../support/stand-in.mjs';
import { until } from '../../support/until.mjs';
import { idle, isAlive, listening } from '../../support/world.mjs';

/** The person's own server is running, with a session called "web-of-mine". */
async function setUp() {
  const world = newWorld();
  Object.assign(world.env, { TMUX_TMPDIR: world.home, TERM: 'xterm' });
  const tmux = (...args) => execFileSync('tmux', args, { env: world.env, cwd: world.home, encoding: 'utf8' }).trim();
  tmux('-f', '/dev/null', 'new-session', '-d', '-s', 'web-of-mine', 'sleep 600');
  await world.reaper(['hooks', 'install', 'claude']);
  const shop = await startSession(world, 'shop');
  await shop.fire('start');
  world.write('shop/web.js', idle(listening));
  const names = () => tmux('list-sessions', '-F', '#S').split('\n');
  const listed = async () => (await world.json(['scan'])).tmux;
  return { world, tmux, shop, names, listed };
}

test('a tmux session is shown under the session that made it, listed after it, and ended only by hand', async () => {
  const { world, shop, names, listed } = await setUp();
  await shop.call(`tmux new-session -d -s web 'READY=web node web.js'`);
  const pid = await world.ready('web');
  const port = Number(fs.readFileSync(path.join(world.env.READY_IN, 'web.port')));
  const { sessions, tmux } = await world.json(['scan']);
  expect(tmux).toMatchObject([{ name: 'web', standing: 'running', session: sessions[0].key, ports: [port] }]);
  expect(tmux[0].memoryBytes).toBeGreaterThan(1e6);
  expect((await world.reaper(['sessions', 'shop'])).stdout).toMatch(new RegExp(`web.*:${port}`));

  await shop.exit();
  expect(await listed()).toMatchObject([{ name: 'web', standing: 'review' }]);
  expect((await world.reaper(['explain', 'tmux:web'])).stdout).toMatch(/The command was: tmux new-session/);
  await world.sweep();
  expect(isAlive(pid)).toBe(true);

  expect(await world.reaper(['kill', 'tmux:we'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Nothing that runs is tmux:we/),
  });
  expect(await world.reaper(['kill', 'tmux:web'])).toMatchObject({ code: 0 });
  await until('the server has gone', () => !isAlive(pid));
  expect(names()).toEqual(['web-of-mine']);
  expect((await world.reaper(['history'])).stdout).toMatch(/web/);
});

test('one that somebody has attached to is not listed until its folder is deleted', async () => {
  const { world, tmux, shop, listed } = await setUp();
  await shop.call(`tmux new-session -d -s web 'READY=web node web.js'`);
  await world.ready('web');
  await shop.exit();
  const client = spawn('script', ['-qc', 'tmux attach -t =web', '/dev/null'], { env: world.env });
  await until('it is attached', () => tmux('list-clients'));
  tmux('detach-client', '-s', '=web');
  await until('the client has gone', () => client.exitCode !== null);
  expect(await listed()).toEqual([]);

  fs.rmSync(shop.workspace, { recursive: true });
  expect(await listed()).toMatchObject([{ name: 'web', standing: 'review', isFolderDeleted: true }]);
});

test('an agent in tmux is marked while nobody is attached to its session', async () => {
  const { world, tmux } = await setUp();
  tmux('new-session', '-d', '-s', 'agent', 'READY=agent node bin/claude');
  const pid = await world.ready('agent');
  writeSession(path.join(world.home, '.claude'), { pid, workspace: world.home });
  const marked = async () => (await world.json(['sessions'])).sessions.filter(({ isUnattended }) => isUnattended);
  expect(await marked()).toMatchObject([{ owner: { pid } }]);

  const client = spawn('script', ['-qc', 'tmux attach -t =agent', '/dev/null'], { env: world.env });
  await until('it is attached', () => tmux('list-clients'));
  expect(await marked()).toEqual([]);
  tmux('detach-client', '-s', '=agent');
  await until('the client has gone', () => client.exitCode !== null);
});

test('a session that the person makes during the call is not taken for the agent’s', async () => {
  const { tmux, shop, listed } = await setUp();
  tmux('new-session', '-d', '-s', 'notes', 'sleep 600');
  await shop.call('tmux new-session -d -s job sleep 600; tmux list-sessions');
  await shop.exit();
  expect((await listed()).map(({ name }) => name)).toEqual(['job']);
});

test('a team’s server belongs to the lead that its socket is named for', async () => {
  const { world, tmux, shop, listed } = await setUp();
  tmux('-L', `claude-swarm-${shop.pid}`, 'new-session', '-d', '-s', 'claude-swarm', 'cat');
  expect(await listed()).toMatchObject([{ name: 'claude-swarm', standing: 'running' }]);
  await shop.exit();
  expect(await listed()).toMatchObject([{ name: 'claude-swarm', standing: 'review' }]);
  world.write('reaper/config.json', { protect: ['claude-swarm'] });
  expect(await world.reaper(['kill', 'tmux:claude-swarm'])).toMatchObject({ code: 1 });
  expect(await listed()).toMatchObject([{ standing: 'protected' }]);
});
