import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { startSession } from '../support/stand-in.mjs';
import { createWorld, idle, listening } from '../support/world.mjs';

async function setUp(t) {
  let end;
  const world = createWorld((cleanUp) => (end = cleanUp));
  const pm2 = (...args) => execFileSync('pm2', args, { env: world.env, cwd: world.home, encoding: 'utf8' });
  t.after(() => (pm2('kill'), end()));
  const apps = () =>
    JSON.parse(pm2('jlist')).map(({ name, pm2_env }) => `${name} ${pm2_env.status} ${pm2_env.restart_time}`);
  await world.reaper(['hooks', 'install', 'claude']);
  const shop = await startSession(world, 'shop');
  await shop.fire('start');
  world.write('shop/web.js', idle(listening));
  const startMine = () => pm2('start', world.write('mine.js'), '--name', 'mine', '--namespace', 'web');
  return { world, shop, apps, startMine, listed: async () => (await world.json(['scan'])).pm2 };
}

test('an app is shown under its session, listed after it, and ended through pm2', async (t) => {
  const { world, shop, apps, startMine, listed } = await setUp(t);
  startMine();
  await shop.call('READY=web pm2 start web.js');
  await world.ready('web');
  const [app, ...others] = await listed();
  assert.deepEqual([app.name, app.standing, app.ports.length, others], ['web', 'running', 1, []]);
  await shop.exit();
  await world.sweep();
  assert.equal((await listed())[0].standing, 'review');
  await world.json(['kill', 'pm2:web']);
  assert.deepEqual(apps(), ['mine online 0']);
});

test('clear ends a cluster in a deleted folder, and spares the daemon that was started there', async (t) => {
  const { world, shop, apps, startMine, listed } = await setUp(t);
  world.write('shop/api.js', idle());
  await shop.call('pm2 start api.js -i 2');
  startMine();
  shop.child.kill('SIGKILL');
  await shop.exited;
  fs.rmSync(shop.workspace, { recursive: true });
  await world.sweep();
  assert.deepEqual(
    (await listed()).map(({ name, isFolderDeleted }) => [name, isFolderDeleted]),
    [['api', true]],
  );
  await world.json(['clear', 'shop', '--yes']);
  assert.deepEqual(apps(), ['mine online 0']);
});

test('an app stays, and so does the other, where its number is another’s name', async (t) => {
  const { world, shop, apps } = await setUp(t);
  await shop.call('pm2 start web.js && pm2 start web.js -f --name 0');
  assert.match((await world.reaper(['kill', 'pm2:web'])).stdout, /could not be stopped: pm2 would take its number/);
  assert.deepEqual(apps(), ['web online 0', '0 online 0']);
});
