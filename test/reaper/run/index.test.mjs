import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { isInstalled, isLinux, newWorld, trackedTest } from '../../support/live.mjs';
import { CLI, idle } from '../../support/world.mjs';

const node = process.execPath;

/** A shell line that starts a job under each name, as its prefix says, and waits until all have reported. */
function jobs(world, prefixes, script = world.write('job.js')) {
  const start = ([name, prefix]) =>
    `${prefix} env READY=${name} READY_IN=$READY_IN ORPHAN_REAPER_SCOPE=$ORPHAN_REAPER_SCOPE "${node}" ${script} >/dev/null 2>&1 &`;
  const wait = (name) => `until [ -L "$READY_IN/${name}" ]; do sleep 0.02; done;`;
  return `${Object.entries(prefixes)
    .map((entry) => `(${start(entry)});`)
    .join(' ')} ${Object.keys(prefixes).map(wait).join(' ')}`;
}

describe.runIf(isLinux)('run', () => {
  test('passes input, output, arguments and the exit code through, and says nothing', async () => {
    const { child, done } = newWorld().spawnReaper([
      'run',
      '--',
      'sh',
      '-c',
      'cat; echo "$1" >&2; exit 7',
      'sh',
      '--json',
    ]);
    child.stdin.end('hello');
    expect(await done).toMatchObject({ code: 7, stdout: 'hello', stderr: '--json\n' });
  });

  test('gives 127 for a command that does not exist', async () => {
    expect(await newWorld().reaper(['run', '--', 'no-such-program'])).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('Cannot run no-such-program'),
    });
  });

  test.each(['SIGTERM', 'SIGINT', 'SIGHUP'])('passes %s on', async (signal) => {
    const world = newWorld();
    const { child, done } = world.spawnReaper(
      ['run', '--', node, world.write('a.js', idle(`process.on('${signal}', () => process.exit(42));`))],
      { env: { READY: 'a' } },
    );
    await world.ready('a');
    child.kill(signal);
    expect((await done).code).toBe(42);
  });

  test('passes further descriptors on, and none of its own', async () => {
    const world = newWorld();
    const command = `bash -c 'echo a >&3; echo b >&12; ls /proc/$$/fd >fds; grep -vx 97 fds' 3>out 12>&1 4>/dev/null | cat; cat out`;
    const outputOf = async (line) => (await world.reaper([], { through: ['bash', '-c', line] })).stdout;
    const bare = await outputOf(command);
    expect(bare).toMatch(/^b\n[^]*12\n[^]*a\n$/);
    expect(await outputOf(`"$0" "$1" run -- ${command}`)).toBe(bare);
  });

  test('keeps the exit code when the reader of its messages has gone', async () => {
    const world = newWorld();
    const { child, done } = world.spawnReaper(['run', '--', 'bash', '-c', jobs(world, { left: '' })]);
    child.stderr.destroy();
    expect((await done).code).toBe(0);
  });

  test('under nohup, its command outlasts a hang-up', async () => {
    const world = newWorld();
    const command = ['run', '--', 'bash', '-c', 'kill -HUP $$; echo alive'];
    const through = ['bash', '-c', 'nohup "$@"; true', 'bash'];
    expect(await world.reaper(command, { through })).toMatchObject({ stdout: 'alive\n' });
    expect(await world.reaper(command)).toMatchObject({ code: 129, stdout: '' });
  });

  test('gives 128 + N for a command that a signal ended', async () => {
    expect((await newWorld().reaper(['run', 'sh', '-c', 'kill -9 $$'])).code).toBe(137);
  });

  test.runIf(isInstalled('script'))('keeps the terminal, whose Ctrl+C arrives once', async () => {
    const world = newWorld();
    const counter = idle(
      `let n = 0; process.on('SIGINT', () => { n += 1; ready('hit' + n); }); process.stdin.on('data', () => { console.log('tty=' + process.stdin.isTTY + ' n=' + n); process.exit(); });`,
    );
    const { child, exited } = await world.start([
      'script',
      '-qec',
      `exec "${node}" ${CLI} run -- "${node}" ${world.write('a.js', counter)}`,
      '/dev/null',
    ]);
    const output = child.stdout.toArray();
    child.stdin.write('\x03');
    await world.ready('hit1');
    child.stdin.write('q\n');
    await exited;
    expect((await output).join('')).toContain('tty=true n=1');
  });

  test('ends whatever is left, however it was cut off, and spares the protected, daemons and bystanders', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { protect: ['keep.js'] });
    const line = [
      jobs(world, { plain: '', nohup: 'nohup', setsid: 'setsid', cleared: 'env -i setsid' }),
      jobs(world, { kept: '' }, world.write('keep.js')),
      jobs(world, { daemon: '' }, world.write('bin/ssh-agent')),
      'read go',
    ];
    const { child, done } = world.spawnReaper(['run', '--', 'bash', '-c', line.join(' ')]);
    await world.ready('daemon');
    const bystander = await world.job(`"${node}" ${world.write('other.js')} &`);
    child.stdin.end('\n');
    const { code, stderr } = await done;

    expect(world.members().sort()).toEqual(
      [await world.ready('kept'), await world.ready('daemon'), bystander.pid].sort(),
    );
    expect(code).toBe(0);
    expect(stderr).toContain(`killed job.js (${await world.ready('cleared')})`);
    expect(stderr).toContain('Ended 4 processes');
  });

  test('ends a command that passes its time limit, though it ignores TERM', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { grace: '100ms' });
    const { code, stderr } = await world.reaper([
      'run',
      '--max-runtime',
      '300ms',
      '--',
      'sh',
      '-c',
      'trap "" TERM; sleep 600 & sleep 600',
    ]);
    expect({ code, left: world.members() }).toEqual({ code: 124, left: [] });
    expect(stderr).toContain('passed its limit of 300ms');
  });

  test('the time limit holds for a protected command too', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { protect: ['sleep'] });
    expect((await world.reaper(['run', '--max-runtime', '100ms', '--', 'sleep', '600'])).code).toBe(124);
    expect(world.members()).toEqual([]);
  });

  test('ends jobs that the command started in its last moment', async () => {
    const world = newWorld();
    await world.reaper([
      'run',
      '--',
      'sh',
      '-c',
      'for i in $(seq 30); do env env env sleep 600 >/dev/null 2>&1 & done',
    ]);
    expect(world.members()).toEqual([]);
  });

  test('an inner run does not end the outer one’s jobs', async () => {
    const world = newWorld();
    const line = `${jobs(world, { outer: '' })} "${node}" ${CLI} run -- true; kill -0 $(readlink $READY_IN/outer)`;
    expect((await world.reaper(['run', '--', 'bash', '-c', line])).code).toBe(0);
    expect(world.members()).toEqual([]);
  });
});

trackedTest(
  'a sweep leaves a live run’s tree, and ends it once the run is killed, with the jobs of an agent inside',
  async () => {
    const world = newWorld();
    const agent = world.write(
      'bin/claude',
      idle(
        `require('node:child_process').execSync(${JSON.stringify(jobs(world, { inner: '' }))}, { env: { ...process.env, CLAUDE_PID: process.pid }, shell: 'bash' });`,
      ),
    );
    const { child } = world.spawnReaper(
      ['run', '--', 'bash', '-c', `${jobs(world, { plain: '' })} READY=agent "${node}" ${agent} -p fix >log; true`],
      { stdio: 'ignore' },
    );
    await world.ready('agent');
    expect((await world.sweep()).results).toEqual([]);

    child.kill('SIGKILL');
    await once(child, 'exit');
    await world.json(['sweep']);
    expect(world.members()).toEqual([]);
  },
);
