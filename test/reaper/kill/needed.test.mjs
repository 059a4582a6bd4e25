// What dies with no signal from us when a person parks a session, clears a folder or kills a process.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { neededAmong } from '../../../src/reaper/kill/needed';
import { markUnread } from '../../../src/platform/types';
import { newWorld, parentlessTest as test } from '../../support/live.mjs';
import { startSession } from '../../support/stand-in.mjs';
import { examineRows, row } from '../../support/tables.mjs';
import { until } from '../../support/until.mjs';
import { CLI, idle, isAlive, listening } from '../../support/world.mjs';

async function setUp() {
  const world = newWorld();
  const shop = await startSession(world, 'shop');
  for (const file of ['other/backup.js', 'shop/zip.js', 'other/vim']) world.write(file);
  const ends = { park: ['park', 'shop', '--yes'], clear: ['clear', 'shop', '--yes'] };
  return { world, shop, end: (way, pid) => world.reaper(ends[way] ?? ['kill', String(pid)]) };
}

test.for(['park', 'clear', 'kill'])('%s leaves the reader of a protected program’s pipe', async (way) => {
  const { world, shop, end } = await setUp();
  world.write('reaper/config.json', { protect: ['backup.js'] });
  const zip = await world.job('(cd other; READY=backup exec node backup.js) | (cd shop; exec node zip.js) &', shop.env);
  await world.ready('backup');
  expect((await end(way, zip.pid)).stdout).toMatch(/It reads a pipe that backup.js \(\d+\) can write to/);
  expect([isAlive(zip.pid), isAlive(shop.pid)]).toEqual([true, way === 'kill']);
});

test.for(['park', 'clear', 'kill'])('%s leaves the terminal of an editor', async (way) => {
  const { world, shop, end } = await setUp();
  const vim = await world.job(`cd shop; script -qc 'exec node ../other/vim' /dev/null &`, shop.env);
  const script = vim.members().find((pid) => pid !== vim.pid);
  expect((await end(way, script)).stdout).toMatch(/terminal/);
  expect([script, vim.pid].map(isAlive)).toEqual([true, true]);
});

test('a job whose attachments cannot be read is left, and its neighbour is not', async () => {
  const { facts } = examineRows([row(10, 1, 'node web.js'), row(11, 1, 'node api.js')]);
  const [web, api] = [10, 11].map((pid) => facts.table.get(pid));
  const platform = { inspectAttachments: async () => markUnread(web, 'attachments') };
  expect([...(await neededAmong({ platform }, facts, [web, api], {}))]).toEqual([
    [web, 'Could not read what it is connected to'],
  ]);
});

test('a session that cannot be parked keeps its jobs', async () => {
  const world = newWorld();
  world.write('reaper/config.json', { protect: ['notes-mcp'] });
  const server = world.bin('notes-mcp');
  const preload = world.write(
    'preload.js',
    `require('child_process').spawn('node', ['${server}'], { env: { ...process.env, NODE_OPTIONS: '', READY: 'notes' } })`,
  );
  world.env.NODE_OPTIONS = `--require ${preload}`;
  const shop = await startSession(world, 'shop');
  delete world.env.NODE_OPTIONS;
  await world.ready('notes');
  const web = await shop.job('web.js');
  expect((await world.reaper(['park', 'shop', '--yes'])).stdout).toMatch(
    /shop is not parked, as the protected notes-mcp/,
  );
  expect([shop.pid, web.pid].map(isAlive)).toEqual([true, true]);
});

test('clear leaves a stranger’s program that has a client or works elsewhere too', async () => {
  const { world, end } = await setUp();
  world.write('shop/db.js', idle(listening));
  const [used, unused] = [
    await world.job('cd shop; setsid node db.js &'),
    await world.job('cd shop; setsid node db.js &'),
  ];
  const batch = await world.job(`cd shop; nohup sh -c '(cd ../other; node backup.js); true' &`);
  const client = net.connect(used.port(), '127.0.0.1');
  onTestFinished(() => client.destroy());
  await once(client, 'connect');
  const { stdout } = await end('clear');
  expect(stdout).toMatch(/has a connected client[^]*works in another folder/);
  expect([used, batch, unused].map(({ pid }) => isAlive(pid))).toEqual([true, true, false]);
});

test('an agent that runs clear in the background stays', async () => {
  const { world, shop } = await setUp();
  const output = path.join(world.home, 'output');
  await shop.run(
    `(setsid sh -c 'node ${CLI} clear . --yes >${output}.part; mv ${output}.part ${output}' >/dev/null 2>&1 &)`,
  );
  await until('it is done', () => fs.existsSync(output));
  expect(fs.readFileSync(output, 'utf8')).toMatch(/The session shop stays/);
  expect(isAlive(shop.pid)).toBe(true);
});

test('a job whose children come and go does not trip a plan', async () => {
  const { world, shop } = await setUp();
  await shop.job('loop.js', { before: `for i in 1 2 3; do (while :; do sleep 0.01 | cat; done) & done;` });
  for (let round = 0; round < 8; round += 1) {
    expect(await world.reaper(['park', 'shop', '--dry-run'])).toMatchObject({ code: 0, stderr: '' });
  }
});
