import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { createReaper } from '../../../src/api';
import { onTerminal } from '../../cli/terminal.mjs';
import { rows } from '../../support/claude-home.mjs';
import { newWorld, trackedTest as test } from '../../support/live.mjs';
import { startSession } from '../../support/stand-in.mjs';
import { isAlive } from '../../support/world.mjs';

const HOUR = 3_600_000;
const parkedIn = async (world) => (await world.json(['sessions'])).parked.map(({ name }) => name);
const resumedIn = (world) => JSON.parse(fs.readFileSync(path.join(world.home, 'resumed.json'), 'utf8'));

test('a session is parked with its jobs, but not with what is protected, kept or detached', async () => {
  const world = newWorld();
  world.write('reaper/config.json', { protect: ['db.js'] });
  const [shop, blog] = [await startSession(world, 'shop'), await startSession(world, 'blog')];
  const web = await shop.job('web.js');
  const staying = [await shop.job('db.js'), await shop.job('kept.js'), await shop.job('mail.js', { before: 'nohup' })];
  const reaper = createReaper({ env: world.env });
  await reaper.tools.keep([(await reaper.explain(staying[1].pid)).process]);

  const terminal = onTerminal(world, ['park', 'shop']);
  await terminal.shows(/\[y\/N\]/);
  expect(terminal.screen()).toMatch(
    new RegExp(`Park shop \\(Claude Code, idle 1h.*MB\\)[^]*web.js .*:${web.port()}[^]*not sent is lost`),
  );
  terminal.type('y\n');
  expect(await terminal.code).toBe(0);
  expect([shop, web, blog, ...staying].map(({ pid }) => isAlive(pid))).toEqual([false, false, true, true, true, true]);
  expect((await world.json(['sessions'])).parked).toMatchObject([
    { name: 'shop', command: `claude --resume ${shop.id}`, jobs: [{ command: 'node web.js', ports: [web.port()] }] },
  ]);
  expect((await world.json(['sweep', '--min-age', '0'])).results).toEqual([]);
});

test('resume repeats the options in its folder, and neither the prompt nor a secret', async () => {
  const world = newWorld();
  const secret = ['--mcp-config', '{"env":{"API_TOKEN":"hunter2hunter2"}}'];
  const shop = await startSession(world, 'shop', { args: ['delete it all', '--model', 'opus', ...secret] });
  await world.json(['park', 'shop', '--yes']);
  const stored = fs.readdirSync(world.state, { recursive: true }).filter((name) => name.endsWith('.json'));
  expect(stored.map((name) => fs.readFileSync(path.join(world.state, name), 'utf8')).join()).not.toMatch(
    /hunter2|delete it/,
  );

  expect((await world.reaper(['resume'], { env: { EXIT_CODE: '1' } })).code).toBe(1);
  expect(await parkedIn(world)).toEqual(['shop']);
  expect((await world.reaper(['resume', 'shop'])).stdout).toContain('Not carried over: --mcp-config');
  expect(resumedIn(world)).toEqual([shop.workspace, '--resume', shop.id, '--model', 'opus']);
  expect(await parkedIn(world)).toEqual([]);
});

test('a crashed session can be resumed too', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop', { args: ['--model=opus'] });
  await world.json(['scan']);
  shop.child.kill('SIGKILL');
  await shop.exited;
  expect((await world.json(['resume'])).sessions).toMatchObject([{ name: 'shop', state: 'crashed' }]);
  await world.reaper(['resume', 'shop']);
  expect(resumedIn(world)).toEqual([shop.workspace, '--resume', shop.id, '--model=opus']);
});

test('a parked session goes once it is resumed by another route, or dismissed', async () => {
  const world = newWorld();
  const [shop] = [
    await startSession(world, 'shop'),
    await startSession(world, 'blog'),
    await startSession(world, 'docs'),
  ];
  await world.json(['park', '--yes']);
  const again = await startSession(world, 'again', { sessionId: shop.id });
  expect((await parkedIn(world)).sort()).toEqual(['blog', 'docs']);
  again.child.kill('SIGTERM');
  await again.exited;
  await world.json(['resume', 'blog', '--dismiss']);
  expect(await parkedIn(world)).toEqual(['docs']);
});

test('--free takes the longest idle first, and --idle those past its time', async () => {
  const world = newWorld();
  for (const hours of [2, 5, 1, 3]) await startSession(world, `idle${hours}`, { idleMs: hours * HOUR });
  const planned = async (...args) => (await world.json(['park', '--dry-run', ...args])).targets.map(({ name }) => name);
  expect(await planned('--free', '1k')).toEqual(['idle5']);
  expect(await planned('--idle', '150m')).toEqual(['idle5', 'idle3']);
  expect(await planned('idle1', 'idle3', '--idle', '150m')).toEqual(['idle3']);
  expect(await parkedIn(world)).toEqual([]);
});

test.each([
  ['it is at work', (session) => session.state({ status: 'busy' })],
  ['it waits for a permission or an answer', (session) => session.state({ status: 'waiting' })],
  ['it is controlled from elsewhere', (session) => session.state({ bridgeSessionId: 'session_1' })],
  ['its subagents are running', (session) => session.subagent('Search')],
  ['it is due to wake itself', (session) => session.gets({ scheduledFor: Date.now() + HOUR })],
  ['it is due to wake itself', (session) => session.gets({ id: 'a', humanSchedule: 'Daily', recurring: true })],
  ['its conversation is not known to be stored', (session) => fs.rmSync(session.transcript)],
  ['its folder is gone, or not known', (session) => fs.rmdirSync(session.workspace)],
])('--idle leaves a session, as %s', async (why, change) => {
  const world = newWorld();
  const session = await startSession(world, 'shop');
  change(session);
  expect((await world.json(['park', '--idle', '1m', '--yes'])).passedOver).toEqual([`shop is not parked, as ${why}.`]);
  expect(isAlive(session.pid)).toBe(true);
});

test('a session that goes back to work while the question is open stays', async () => {
  const world = newWorld();
  const [shop, blog] = [await startSession(world, 'shop'), await startSession(world, 'blog')];
  const terminal = onTerminal(world, ['park', '--free', '1T']);
  await terminal.shows(/Park 2 sessions/);
  shop.state({ status: 'idle', statusUpdatedAt: Date.now() });
  terminal.type('y\n');
  await terminal.code;
  expect([isAlive(shop.pid), isAlive(blog.pid), await parkedIn(world)]).toEqual([true, false, ['blog']]);
});

test('nothing is signalled where the way back cannot be written down', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop');
  world.write('reaper/parked', 'a file');
  expect(await world.reaper(['park', 'shop', '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('could not be written down'),
  });
  expect(isAlive(shop.pid)).toBe(true);
});

test('parkIdleAfter is off by default, and spares a session whose job has a client or uses the CPU', async () => {
  const world = newWorld();
  const [quiet, served, busy] = [
    await startSession(world, 'quiet'),
    await startSession(world, 'served'),
    await startSession(world, 'busy'),
  ];
  await quiet.job('web.js');
  const client = net.connect((await served.job('web.js')).port(), '127.0.0.1').on('error', () => {});
  onTestFinished(() => client.destroy());
  await once(client, 'connect');
  await busy.job('spin.js', {
    code: 'setImmediate(() => { for (const end = Date.now() + 60_000; Date.now() < end; ); })',
  });
  expect((await world.json(['sweep'])).parked).toBeUndefined();
  world.write('reaper/config.json', { parkIdleAfter: '30m' });
  expect((await world.json(['sweep'])).parked).toEqual(['quiet']);
  expect([quiet, served, busy].map(({ pid }) => isAlive(pid))).toEqual([false, true, true]);
});

test('bad input gets a clear error, and loses no parked session', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop');
  await world.json(['park', 'shop', '--yes']);
  for (const folder of ['a', 'b']) await startSession(world, 'twin', { folder });
  async function refuses(args, message, options) {
    expect(await world.reaper(args, options)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(await parkedIn(world)).toEqual(['shop']);
  }
  await refuses(['park', 'nobody', '--yes'], 'No session is "nobody"');
  await refuses(['park', 'twin', '--yes'], 'Several sessions are "twin"');
  await refuses(['park', '--free', '2'], 'a size with a unit');
  await refuses(['park', '--idle', '1m'], 'no terminal to ask on');
  await refuses(['resume', 'shop'], 'claude is not on PATH', { env: { PATH: '/nowhere' } });
  fs.rmdirSync(shop.workspace);
  await refuses(['resume', 'shop'], 'is gone');
});

test('sessions shows what tells sessions apart, and by name what one holds', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop-91', { folder: 'shop' });
  world.write('repo/.git/worktrees/shop/HEAD', 'ref: refs/heads/fix/login\r\n');
  world.write('shop/.git', 'gitdir: ../repo/.git/worktrees/shop\n');
  shop.append({ type: 'ai-title', aiTitle: 'Fix the login' }, rows.assistant({ model: 'claude-opus-5-6' }));
  shop.subagent('Search the docs', { model: 'claude-haiku-4-5' });
  const web = await shop.job('web.js');
  const { stdout } = await world.reaper(['sessions', 'shop-91']);
  expect(stdout).toMatch(
    /idle 1h.* · “Fix the login” · on fix\/login · Spent <?\$0\.0\d, 1\.2k tokens; its subagents /,
  );
  expect(stdout).toMatch(
    new RegExp(`└ web.js +${web.pid} .*:${web.port()} +node web.js[^]*└ Search the docs .*running`),
  );

  fs.rmSync(shop.workspace, { recursive: true });
  expect((await world.reaper(['ports'])).stdout).toMatch(
    new RegExp(`:${web.port()} +${web.pid} +web.js .* shop-91 +~/shop \\(deleted\\) +node web.js`),
  );

  const watching = onTerminal(world, ['sessions', '--watch']);
  await watching.shows(/shop-91/);
  await startSession(world, 'blog');
  await watching.shows(/blog/);
  watching.type('\x03');
  await watching.code;
});
