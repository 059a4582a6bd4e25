// dockerd's own ways, from its documented replies. A real engine is tried in test/daemons.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createReaper } from '../../../src/api';
import { startDockerd } from '../../support/dockerd.mjs';
import { newWorld, trackedTest as test } from '../../support/live.mjs';
import { idle } from '../../support/world.mjs';

async function setUp(answer) {
  const world = newWorld();
  const dockerd = await startDockerd(world, onTestFinished, answer);
  const standings = async () =>
    Object.fromEntries(
      (await world.json(['scan', '--min-age', '0'])).containers.map((each) => [each.name, each.standing]),
    );
  /** A container whose client a scan has seen, and which has then died. */
  async function abandoned(name, options = {}) {
    const argv = ['run', `-${options.flags ?? 'i'}`, '--name', name, options.image ?? 'mcp/notes'];
    const client = await world.start([process.execPath, world.write('bin/docker', idle()), ...argv]);
    const container = dockerd.run(name, { flags: 'i', ...options });
    await world.json(['scan']);
    client.child.kill('SIGKILL');
    await client.exited;
    return container;
  }
  return { world, dockerd, standings, abandoned };
}

test('a sweep stops a stdio container whose client it saw die, and no other', async () => {
  const { world, dockerd, standings, abandoned } = await setUp();
  const leak = await abandoned('leak');
  const spared = [
    await abandoned('published', { port: 8080 }),
    await abandoned('restarting', { restart: 'unless-stopped' }),
    await abandoned('dev', { labels: { 'devcontainer.local_folder': '/shop' } }),
    await abandoned('reused', { labels: { 'org.testcontainers.hash': '1' } }),
    await abandoned('no-server', { image: 'postgres' }),
    await abandoned('terminal', { flags: 'it' }),
    dockerd.run('unseen', { flags: 'i' }),
    dockerd.run('detached', { flags: 'di' }),
    dockerd.run('database'),
  ];
  const review = ['published', 'restarting', 'dev', 'reused', 'no-server', 'unseen'].map((name) => [name, 'review']);
  expect(await standings()).toEqual({ leak: 'zombie', ...Object.fromEntries(review) });
  expect((await world.json(['sweep'])).containers ?? []).toEqual([]);
  expect((await world.json(['sweep', '--min-age', '0', '--dry-run'])).containers).toMatchObject([{ name: 'leak' }]);
  expect(leak.isRunning()).toBe(true);

  expect((await world.sweep()).containers).toMatchObject([{ name: 'leak' }]);
  expect([leak, ...spared].filter((each) => !each.isRunning())).toEqual([leak]);
  expect(dockerd.requests.filter((line) => !line.startsWith('GET'))).toEqual([
    expect.stringMatching(`^POST /containers/${leak.id}/stop`),
  ]);
  expect((await world.reaper(['history'])).stdout).toMatch(/leak/);
});

test('a container that is protected, kept, started again or attached to stays', async () => {
  const { world, abandoned, standings } = await setUp();
  const all = [];
  for (const name of ['guarded', 'kept', 'again', 'attached']) all.push(await abandoned(name));
  world.write('reaper/config.json', { protect: ['guarded'] });
  await createReaper({ env: world.env }).tools.setKept([all[1].id], true);
  all[2].inspected.State.StartedAt = new Date(Date.now() + 1000).toISOString();
  await world.start([process.execPath, world.write('bin/docker', idle()), 'attach', 'attached']);
  await world.sweep();
  expect(all.map((each) => each.isRunning())).toEqual([true, true, true, true]);
  expect(await standings()).toEqual({ guarded: 'protected', kept: 'kept', again: 'review' });
  expect(await world.reaper(['kill', 'container:guarded'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/protected/),
  });
  expect(all[0].isRunning()).toBe(true);
});

test('a port names its container, and kill stops that one alone and says what --rm discards', async () => {
  const { world, dockerd } = await setUp();
  const labels = { 'com.docker.compose.project': 'shop', 'com.docker.compose.project.working_dir': world.home };
  const [web, db] = [
    dockerd.run('shop-web-1', { port: 45871, labels, rm: true }),
    dockerd.run('shop-db-1', { labels }),
  ];
  for (const args of [['ports'], ['explain', ':45871']]) {
    expect((await world.reaper(args)).stdout).toMatch(/shop-web-1/);
  }
  expect((await world.reaper(['kill', ':45871', '--dry-run'])).stdout).toMatch(/shop-web-1 was started with --rm/);
  expect(await world.reaper(['kill', ':45871'])).toMatchObject({ code: 0 });
  expect([web.isRunning(), db.isRunning()]).toEqual([false, true]);
});

test('a Compose project is one row once its folder is deleted, unless that folder was on another machine', async () => {
  const { world, dockerd } = await setUp();
  const project = (name, folder) => ({
    labels: { 'com.docker.compose.project': name, 'com.docker.compose.project.working_dir': folder },
  });
  for (const name of ['web', 'db']) dockerd.run(name, project('gone', path.join(world.home, 'gone')));
  dockerd.run('here', project('here', world.home));
  dockerd.run('far', project('far', '/no-such-root/far'));
  expect((await world.json(['scan'])).containers).toMatchObject([
    { name: 'gone', standing: 'review', containers: [{ name: 'web' }, { name: 'db' }] },
  ]);
  expect((await world.reaper(['scan'])).stdout).not.toMatch(/No orphans found/);
});

test('two folders of one name have two projects, and clear stops one', async () => {
  const { world, dockerd } = await setUp();
  const [a, b] = ['a', 'b'].map((side) => {
    const folder = path.dirname(world.write(`${side}/app/compose.yaml`));
    return dockerd.run(side, {
      labels: { 'com.docker.compose.project': 'app', 'com.docker.compose.project.working_dir': folder },
    });
  });
  await world.json(['clear', 'a/app', '--yes']);
  expect([a.isRunning(), b.isRunning()]).toEqual([false, true]);
});

test('a container stays while another shares its network', async () => {
  const { world, dockerd, abandoned } = await setUp();
  const server = await abandoned('server');
  dockerd.run('sidecar').inspected.HostConfig.NetworkMode = `container:${server.id}`;
  await world.sweep();
  expect(server.isRunning()).toBe(true);
});

test('a second scan asks nothing about a container that has not changed', async () => {
  const { world, dockerd } = await setUp();
  for (const name of ['a', 'b']) dockerd.run(name);
  await world.json(['scan']);
  dockerd.requests.length = 0;
  await world.json(['scan']);
  expect(dockerd.requests).toEqual(['GET /containers/json']);
});

const FAULTS = {
  hangs: [() => {}, /did not answer in time/],
  refuses: [(_, response) => response.writeHead(403).end(), /status 403/],
  'hangs up': [(request) => request.socket.destroy(), /socket hang up/],
  'answers nonsense': [(_, response) => response.end('[{"Id": "../x"}, <'), /not what Docker’s API gives/],
};
for (const [fault, [answer, cause]] of Object.entries(FAULTS)) {
  test(`an engine that ${fault} is shown by doctor, and the rest of a sweep goes on`, async () => {
    const { world, dockerd } = await setUp(answer);
    const { pid } = await world.strand(world.server());
    expect(await world.json(['scan'])).toMatchObject({ containers: [] });
    expect((await world.sweep()).results).toMatchObject([{ pid }]);
    expect((await world.reaper(['doctor'])).stdout).toMatch(cause);
    expect(new Set(dockerd.requests)).toEqual(new Set(['GET /containers/json']));
  });
}

test('"containers": false asks nothing', async () => {
  const { world, dockerd } = await setUp();
  world.write('reaper/config.json', { containers: false });
  for (const command of ['scan', 'sweep', 'ports', 'doctor']) await world.reaper([command]);
  expect(dockerd.requests).toEqual([]);
});

test('the current context is followed to a local socket, and never to an address', async () => {
  const { world, dockerd, standings } = await setUp();
  dockerd.run('unseen', { flags: 'i' });
  let connections = 0;
  const remote = net.createServer((socket) => ((connections += 1), socket.destroy())).listen(0, '127.0.0.1');
  onTestFinished(() => void remote.close());
  await once(remote, 'listening');
  world.write('.docker/config.json', { currentContext: 'mine' });
  const meta = `.docker/contexts/meta/${createHash('sha256').update('mine').digest('hex')}/meta.json`;
  world.write(meta, { Endpoints: { docker: { Host: world.env.DOCKER_HOST } } });
  delete world.env.DOCKER_HOST;
  expect(await standings()).toEqual({ unseen: 'review' });

  world.env.DOCKER_HOST = `tcp://127.0.0.1:${remote.address().port}`;
  world.write(meta, { Endpoints: { docker: { Host: world.env.DOCKER_HOST } } });
  expect([await standings(), connections]).toEqual([{}, 0]);
});

test.for([
  ['systemd', 'docker.sock'],
  ['ssh', 'forwarded.sock'],
  ['com.docker.backend', '.docker/run/docker.sock'],
])('a socket that %s holds for a sleeping or remote engine gets no connection', async ([name, file]) => {
  const world = newWorld();
  const socket = path.join(world.home, file);
  const code = `fs.mkdirSync('${path.dirname(socket)}', { recursive: true });
    await new Promise((done) => require('node:net').createServer(() => process.exit()).listen('${socket}', done));`;
  const holder = await world.start([process.execPath, world.write(`bin/${name}`, idle(code))]);
  world.env.DOCKER_HOST = `unix://${socket}`;
  for (const command of ['scan', 'ports', 'doctor']) await world.reaper([command]);
  expect(holder.child.exitCode).toBe(null);
});
