import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { startSession } from '../support/stand-in.mjs';
import { until } from '../support/until.mjs';
import { createWorld } from '../support/world.mjs';
import { IMAGE } from './engine.mjs';

const podman = (...args) => execFileSync('podman', args, { encoding: 'utf8' }).trim();
const names = (...flags) =>
  podman('ps', '--format', '{{.Names}}', ...flags)
    .split('\n')
    .filter(Boolean)
    .sort();
const web = (name, port) => `docker run -d --name ${name} -p 127.0.0.1:${port}:80 ${IMAGE} httpd -f`;

async function setUp(t) {
  t.after(() => podman('rm', '--all', '--force', '--time=0'));
  const world = createWorld((end) => t.after(end));
  world.env.DOCKER_HOST = process.env.DOCKER_HOST;
  world.write('reaper/config.json', { grace: '1s' });
  await world.reaper(['hooks', 'install', 'claude']);
  const shop = await startSession(world, 'shop');
  await shop.fire('start');
  const listed = async () =>
    (await world.json(['scan', '--min-age', '0'])).containers.map(({ name, standing }) => `${name} ${standing}`).sort();
  return { world, shop, listed };
}

for (const client of ['docker', 'podman']) {
  test(`a sweep stops the stdio container whose ${client} client has died, and not its twin`, async (t) => {
    const { world, listed } = await setUp(t);
    async function serve(...options) {
      const child = spawn(client, ['run', '-i', ...options, IMAGE, 'notes-mcp'], {
        env: { ...process.env, ...world.env, HOME: process.env.HOME },
      });
      child.stdin.write('ping\n');
      await until('it answers', () => child.stdout.read());
      await world.json(['scan']);
      return child;
    }
    const first = await serve();
    const [leak] = names();
    const twin = await serve('--rm');
    const [used] = names().filter((name) => name !== leak);
    podman('run', '-di', '--name', 'mine', IMAGE, 'notes-mcp');
    await world.sweep();
    assert.equal(names().length, 3);

    first.kill('SIGKILL');
    await once(first, 'exit');
    assert.deepEqual(await listed(), [`${leak} zombie`]);
    await world.sweep();
    assert.deepEqual(names(), ['mine', used].sort());
    assert.ok(names('--all').includes(leak), 'it is stopped, not removed');
    twin.stdin.write('still\n');
    assert.equal(String(await until('the twin answers', () => twin.stdout.read())), 'still\n');
  });
}

test('ending an orphaned client stops its container too', async (t) => {
  const { world } = await setUp(t);
  const agent = `const child = require('node:child_process').spawn('docker', ['run', '-i', '--rm', '${IMAGE}', 'notes-mcp']);
    child.stdin.write('ping\\n');
    child.stdout.on('data', () => process.exit());`;
  execFileSync(process.execPath, ['-e', agent], { env: world.env });
  const { findings } = await world.json(['scan', '--min-age', '0']);
  const { pid } = findings[0].processes[0];
  assert.match((await world.reaper(['kill', String(pid), '--dry-run'])).stdout, /started with --rm/);
  await world.json(['kill', String(pid)]);
  await until('it has stopped', () => names().length === 0);
});

test('a container is shown under the session that ran it, listed after it, and stopped by its port', async (t) => {
  const { world, shop, listed } = await setUp(t);
  execFileSync('sh', ['-c', web('mine', 45801)]);
  await shop.call(web('api', 45802));
  assert.deepEqual(await listed(), ['api running']);
  assert.match((await world.reaper(['sessions', 'shop'])).stdout, /api.*:45802/);
  assert.match((await world.reaper(['ports'])).stdout, /45801.*mine[^]*45802.*api/);
  assert.match((await world.reaper(['explain', ':45802'])).stdout, /api/);

  await shop.exit();
  assert.deepEqual(await listed(), ['api review']);
  await world.sweep();
  assert.deepEqual(names(), ['api', 'mine']);
  assert.deepEqual((await world.json(['kill', ':45802'])).results, []);
  assert.deepEqual([names(), names('--all')], [['mine'], ['api', 'mine']]);
  assert.equal((await fetch('http://127.0.0.1:45801/')).status, 404);
});

test('a Compose project is one row, and clear stops it after its folder has gone', async (t) => {
  const { world, shop, listed } = await setUp(t);
  const service = { image: IMAGE, command: 'httpd -f', network_mode: 'none' };
  world.write('shop/compose.yaml', { services: { web: service, db: service } });
  assert.equal((await shop.call('docker-compose up -d')).status, 0);
  assert.deepEqual(await listed(), ['shop running']);
  await shop.exit();
  fs.rmSync(shop.workspace, { recursive: true });
  await world.sweep();
  assert.deepEqual([await listed(), names()], [['shop review'], ['shop-db-1', 'shop-web-1']]);
  await world.json(['clear', 'shop', '--yes']);
  assert.deepEqual([names(), names('--all').length], [[], 2]);
});
