// Real programs that carry no scope, as daemons and Redis do not, and so need a PID namespace of their own.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { startSession } from '../support/stand-in.mjs';
import { until } from '../support/until.mjs';
import { createWorld, idle, isAlive, listening, statOf } from '../support/world.mjs';
import { isIsolated } from './namespace.mjs';

assert.ok(isIsolated, 'Run this through `npm run test:isolated`');

const pids = () => fs.readdirSync('/proc').map(Number).filter(isAlive);

function setUp(t) {
  const before = new Set(pids());
  const started = () => pids().filter((pid) => !before.has(pid));
  t.after(() => started().forEach((pid) => statOf(pid)?.ppid === 1 && process.kill(pid, 'SIGKILL')));
  const world = createWorld((end) => t.after(end));
  const unscoped = { env: { ORPHAN_REAPER_SCOPE: '' } };
  const findings = async () => (await world.json(['scan', '--min-age', '0'], unscoped)).findings;
  return { world, started, findings, sweep: () => world.sweep(unscoped) };
}

test('a machine with Debian’s daemons has no findings, and two strays among them are listed', async (t) => {
  const { world, findings, started } = setUp(t);
  const DAEMONS = [
    'redis-server --daemonize yes --port 0 --unixsocket redis.sock --pidfile redis.pid',
    'dbus-daemon --session --fork',
    'ssh-agent -a ssh.sock',
    'gpg-agent --homedir . --daemon',
    'rsync --daemon --config=/dev/null --address=127.0.0.1 --port=48730',
    'busybox httpd -p 127.0.0.1:48731',
    'start-stop-daemon --start --background --exec /usr/bin/Xvfb -- :87 -nolisten unix -nolock',
    'start-stop-daemon --start --background --exec /usr/bin/python3 -- -m http.server -b 127.0.0.1 48732',
    `setsid -f sh -c 'while :; do :; done'`,
  ];
  for (const line of DAEMONS) execFileSync('sh', ['-c', line], { cwd: world.home, env: world.env, stdio: 'ignore' });
  const unused = await world.strand([process.execPath, world.write('api.js', idle(listening))]);
  const spin = world.write('spin.js', idle('setImmediate(() => { for (;;); });'));
  const busy = await world.job(`node ${spin} &`);

  const listed = await until('the busy one is listed', async () => {
    const all = await findings();
    return all.some(({ kind }) => kind === 'busy') && all;
  });
  assert.deepEqual(
    listed.map(({ processes, verdict }) => [processes[0].pid, verdict]),
    [unused, busy].map(({ pid }) => [pid, 'review']),
  );
  assert.ok(started().length >= DAEMONS.length + 2, 'every daemon is running');
});

const REDIS = 'redis-server --port 0 --unixsocket redis.sock >redis.log & until [ -S redis.sock ]; do sleep 0.05; done';

test('Redis, which wipes its environment, is listed after its session’s crash and is not ended', async (t) => {
  const { world, findings, sweep } = setUp(t);
  await world.reaper(['hooks', 'install', 'claude']);
  const shop = await startSession(world, 'shop');
  world.env.ORPHAN_REAPER_SCOPE = '';
  await shop.fire('start');
  await shop.call(`exec >/dev/null 2>&1; ${REDIS}`);
  assert.deepEqual(await findings(), []);
  shop.child.kill('SIGKILL');
  await shop.exited;
  const [{ name, verdict, reasons, processes }] = await findings();
  assert.deepEqual([name, verdict], ['redis-server', 'review']);
  assert.match(
    reasons.join('. '),
    /probably started by the Claude Code session “shop”.*The command was: .*redis-server/,
  );
  await sweep();
  assert.ok(isAlive(processes[0].pid));
});

test('Redis does not outlive `run` without a word', async (t) => {
  const { world } = setUp(t);
  const { stderr } = await world.reaper(['run', '--', 'bash', '-c', `exec 97<&- >/dev/null 2>&1; (${REDIS})`]);
  // It is ended only if a look happened to catch it while it still had its parent.
  assert.match(stderr, /redis-server \(\d+\) began in this folder meanwhile, and still runs|killed redis-server/);
});

test('an agent is ended once its terminal is closed, although its shell lingers', async (t) => {
  const { world, findings, sweep } = setUp(t);
  const agent = world.write('bin/codex', idle(`process.on('SIGHUP', () => {});`));
  // A shell with a trap finishes its foreground job before it acts on the hang-up.
  const terminal = spawn('script', ['-qc', 'exec dash -i', '/dev/null'], { env: { ...world.env, READY: 'agent' } });
  terminal.stdin.write(`trap : HUP; node ${agent}\n`);
  const pid = await world.ready('agent');
  assert.deepEqual((await sweep()).results, []);
  terminal.kill('SIGKILL');
  const [finding] = await until('it is listed', async () => (await findings()).length > 0 && findings());
  assert.match(finding.reasons.join('. '), /terminal has been closed/);
  assert.deepEqual(
    (await sweep()).results.map((each) => [each.pid, each.outcome]),
    [[pid, 'killed']],
  );
});
