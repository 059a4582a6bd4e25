// Faults that need forced PIDs, mounts or a second user.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { loadReaper, loadSource } from '../support/load-source.mjs';
import { until } from '../support/until.mjs';
import { CLI, createWorld, idle, isAlive, listening, statOf } from '../support/world.mjs';
import { isIsolated } from './namespace.mjs';

assert.ok(isIsolated, 'Run this through `npm run test:isolated`');

const { createContext, sweep } = loadReaper();
const { indexHolders, listPids } = loadSource('platform/linux/holders', 'platform/linux/procfs');
const node = process.execPath;
const AS_NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
const outcomes = ({ results }) => results.map(({ pid, outcome }) => [pid, outcome]);

/** `undo` steps run last first, before the world is removed. */
function setUp(t) {
  const steps = [];
  t.after(async () => {
    for (const step of steps.reverse()) await step();
  });
  const undo = (step) => steps.push(step);
  const mount = (...args) => {
    execFileSync('mount', args);
    undo(() => execFileSync('umount', ['--lazy', args.at(-1)]));
  };
  return { world: createWorld(undo), mount, undo };
}

/** Starts `argv` with exactly this PID. */
async function startAs(pid, world, [file, ...args]) {
  await until('the PID is free', () => !statOf(pid));
  fs.writeFileSync('/proc/sys/kernel/ns_last_pid', String(pid - 1));
  const child = spawn(file, args, { env: { ...world.env, READY: `stranger-${pid}` }, detached: true });
  assert.equal(child.pid, pid);
  await world.ready(`stranger-${pid}`);
}

for (const moment of ['SIGSTOP', 'SIGTERM', 'SIGKILL']) {
  test(`a stranger with the same command that takes the PID just before ${moment} is not signalled`, async (t) => {
    const { world } = setUp(t);
    world.write('reaper/config.json', { grace: '50ms' });
    const note = `() => fs.writeFileSync('${world.home}/' + process.env.READY + '.signalled', '')`;
    const argv = world.server('notes-mcp', `process.on('SIGTERM', ${note}).on('SIGCONT', ${note});`);
    const { pid } = await world.strand(argv);
    const context = createContext(world.env);
    let isSwapped = false;
    const signal = async (targets, name) => {
      if (name === moment && !isSwapped) {
        isSwapped = true;
        process.kill(pid, 'SIGKILL');
        await startAs(pid, world, argv);
      }
      return context.platform.signal(targets, name);
    };

    const done = await sweep(
      { ...context, platform: { ...context.platform, signal } },
      { trigger: 'manual', minAge: 0 },
    );
    assert.deepEqual(outcomes(done), [[pid, 'skipped']]);
    assert.equal(statOf(pid).state, 'S');
    assert.equal(fs.existsSync(path.join(world.home, `stranger-${pid}.signalled`)), false);
  });
}

test('a stranger on a crashed agent’s PID neither shields its job nor dies', async (t) => {
  const { world } = setUp(t);
  const session = await world.claudeSession();
  const job = await world.job(`${node} ${world.write('job.js')} &`, session.env);
  await session.crash();
  await startAs(session.pid, world, [node, world.write('bin/claude')]);
  assert.deepEqual(outcomes(await world.json(['sweep'])), [[job.pid, 'killed']]);
  assert.ok(isAlive(session.pid));
});

test('under a subreaper, a server whose client died ends and one with a client lives', async (t) => {
  const { world } = setUp(t);
  const through = ['tini', '-s', '--', 'sh', '-c', '"$@"; exec sleep 600', 'sh'];
  const orphan = await world.strand(world.server(), { through });
  const inUse = await world.start(['tini', '-s', '--', ...world.server()]);
  assert.equal(statOf(orphan.pid).ppid, orphan.child.pid);
  assert.deepEqual(outcomes(await world.sweep()), [[orphan.pid, 'killed']]);
  assert.ok(isAlive(inUse.pid));
});

for (const hidepid of ['0', '1', '2']) {
  test(`an unprivileged user with hidepid=${hidepid} ends its own orphan, and nothing that a hidden process owns`, async (t) => {
    const { world, mount } = setUp(t);
    const cli = world.write('cli.js', fs.readFileSync(CLI));
    execFileSync('chmod', ['-R', 'a+rwX', world.home]);
    const own = await world.strand([...AS_NOBODY, ...world.server()]);
    const foreign = await world.strand(world.server());
    // Their parents, and the writer of the pipe, are root's.
    const onSocket = await world.start([...AS_NOBODY, ...world.server()]);
    const onPipe = await world.start(['bash', '-c', `sleep 600 | ${[...AS_NOBODY, ...world.server()].join(' ')}`], {
      stdio: 'ignore',
    });
    const withoutInput = await world.start([...AS_NOBODY, ...world.server()], { stdio: 'ignore' });
    mount('-t', 'proc', '-o', `hidepid=${hidepid}`, 'proc', '/proc');

    const options = { through: AS_NOBODY, cli };
    assert.deepEqual(outcomes(await world.sweep(options)), [[own.pid, 'killed']]);
    assert.notEqual((await world.reaper(['kill', String(foreign.pid)], options)).stdout.match(/denied|gone/), null);
    assert.deepEqual(
      [foreign, onSocket, onPipe, withoutInput].filter(({ pid }) => !isAlive(pid)),
      [],
    );
  });
}

test('a pipe whose other end may be out of sight is searched for once', async (t) => {
  const { world } = setUp(t);
  const server = world.server().join(' ');
  execFileSync('chmod', ['-R', 'a+rwX', world.home]);
  const reader = await world.start([...AS_NOBODY, 'bash', '-c', `exec ${server} < <(:)`]);
  const bystander = await world.start(world.server());
  const { platform } = createContext(world.env);
  const { mock } = t.mock.method(fs, 'readdirSync');

  const searches = [];
  for (let listing = 0; listing < 3; listing += 1) {
    const info = (await platform.list()).processes.find(({ pid }) => pid === reader.pid);
    mock.resetCalls();
    await platform.inspectOrigin([info], new Set());
    assert.equal(info.stdin, undefined);
    searches.push(mock.calls.filter((call) => call.arguments[0] === `/proc/${bystander.pid}/fd`).length);
  }
  assert.deepEqual(searches.map(Boolean), [true, false, false]);
});

const BREAK = {
  full: (world) =>
    assert.throws(() => fs.writeFileSync(path.join(world.state, 'filler'), Buffer.alloc(1_000_000)), {
      code: 'ENOSPC',
    }),
  'read-only': (world) => execFileSync('mount', ['-o', 'remount,ro', world.state]),
};

for (const [fault, breakFolder] of Object.entries(BREAK)) {
  test(`with a ${fault} state folder a clean exit is no crash, and the config and history survive`, async (t) => {
    const { world, mount } = setUp(t);
    fs.mkdirSync(world.state);
    mount('-t', 'tmpfs', '-o', 'size=128k', 'tmpfs', world.state);
    await world.json(['protect', 'add', 'kept-mcp']);
    await world.json(['kill', String((await world.strand(world.server())).pid)]);
    const hook = `const hook = (action) => require('node:child_process').execFileSync(process.execPath, ['${path.dirname(CLI)}/hook.js', 'claude', action], { input: '{"session_id":"s"}', env: { ...process.env, CLAUDE_PID: process.pid } });`;
    const agent = await world.start([
      node,
      world.write(
        'bin/claude',
        idle(`${hook} hook('start'); process.stdin.on('data', () => (hook('end'), process.exit()));`),
      ),
    ]);
    assert.ok(fs.readdirSync(path.join(world.state, 'sessions')).some((name) => name.endsWith('.open')));
    const job = await world.job(`${node} ${world.write('job.js')} &`, { CLAUDE_PID: String(agent.pid) });
    const [kept, orphan] = [
      await world.strand(world.server('kept-mcp')),
      await world.strand([...world.server(), 'x'.repeat(900)]),
    ];
    const stored = () =>
      ['config.json', 'history.jsonl'].map((name) => fs.readFileSync(path.join(world.state, name), 'utf8'));
    const before = stored();

    breakFolder(world);
    agent.child.stdin.write('\n');
    assert.deepEqual(await agent.exited, [0, null]);
    const done = await world.sweep();
    assert.deepEqual(outcomes(done), [[orphan.pid, 'killed']]);
    assert.match(done.warnings.join(), /ENOSPC|EROFS/);
    assert.equal((await world.reaper(['protect', 'add', 'more'])).code, 1);
    assert.equal((await world.reaper(['run', '--', 'sh', '-c', 'exit 7'])).code, 7);
    assert.deepEqual([isAlive(job.pid), isAlive(kept.pid)], [true, true]);
    assert.deepEqual(
      stored().map((text, index) => text.slice(0, before[index].length)),
      before,
    );
  });
}

for (const [answer, verdict] of [
  ['echo $MAIN', undefined],
  ['echo 1', 'reap'],
  ['exit 1', 'review'],
  [undefined, 'review'],
  ['sleep 600', 'review'],
]) {
  test(`a server in a service’s cgroup gets ${verdict} when systemctl ${answer ? `does "${answer}"` : 'is missing'}`, async (t) => {
    const { world, mount } = setUp(t);
    const systemd = world.write(
      'systemd',
      fs.readFileSync(execFileSync('sh', ['-c', 'command -v tini'], { encoding: 'utf8' }).trim()),
    );
    const { pid } = await world.strand(world.server(), {
      through: [systemd, '-s', '--', 'sh', '-c', '"$@"; exec sleep 600', '--user'],
    });
    mount('--bind', world.write('cgroup', '0::/system.slice/notes.service\n'), `/proc/${pid}/cgroup`);
    if (answer) world.write('fake/systemctl', `#!/bin/sh\nPATH=/usr/bin:/bin\n${answer}`);
    const env = { MAIN: String(pid), PATH: path.join(world.home, 'fake') };
    assert.equal((await world.findingOf(pid, { env }))?.verdict, verdict);
  });
}

test('a port in another network namespace is not this machine’s port of that number', async (t) => {
  const { world } = setUp(t);
  const serve = (port) =>
    idle(`await new Promise((done) => require('node:net').createServer().listen(${port}, done));`);
  const here = await world.start([node, world.write('here.js', idle(listening))]);
  const inside = await world.start(['unshare', '--net', node, world.write('inside.js', serve(here.port()))]);
  assert.deepEqual(outcomes(await world.json(['kill', `:${here.port()}`])), [[here.pid, 'killed']]);
  assert.equal(isAlive(inside.pid), true);
});

/** A browser that is starting passes pipes between its processes. One that is on its way has no holder, and holds a sweep back. */
function untilSettled() {
  let [last, since] = [];
  return until('no pipe or socket has been opened or closed for a second', () => {
    const now = [...indexHolders(listPids()).holders.keys()].filter((name) => /^(?:pipe|socket):/.test(name)).join();
    if (now !== last) [last, since] = [now, performance.now()];
    return performance.now() - since > 1000;
  });
}

for (const [user, through] of Object.entries({ root: [], 'an ordinary user': AS_NOBODY })) {
  test(`a real headless Chromium of ${user} ends whole once its driver has died`, async (t) => {
    const { world } = setUp(t);
    const cli = path.join(world.home, 'dist', 'cli.js');
    fs.cpSync(path.dirname(CLI), path.dirname(cli), { recursive: true });
    const flags = `--headless --no-sandbox --remote-debugging-port=0 --user-data-dir=${world.home}/puppeteer_dev_chrome_profile-1`;
    const driver = world.write(
      'driver.js',
      idle(`const browser = require('node:child_process').spawn('chromium', '${flags}'.split(' '), { detached: true });
        await new Promise((done) => browser.stderr.on('data', (text) => /DevTools listening/.test(text) && done()));`),
    );
    execFileSync('chmod', ['-R', 'a+rwX', world.home]);
    const { child, exited } = await world.start([...through, node, driver]);
    await untilSettled();
    child.kill('SIGKILL');
    await exited;
    const { findings } = await world.json(['sweep', '--min-age', '0'], { cli, through });
    assert.deepEqual(
      findings.map(({ verdict, vetoes }) => [verdict, vetoes]),
      [['reap', []]],
    );
    await until('all of it has gone', () => world.members().length === 0);
  });
}
