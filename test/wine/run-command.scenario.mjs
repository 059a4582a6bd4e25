import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { test } from 'node:test';
import { createWorld, dist, isAlive } from './rig/world.mjs';

/** A command that leaves a detached job below a parent that has gone, and exits with 7 when its input ends. */
function startRun(t, flags = []) {
  const world = createWorld(t);
  world.write('reaper/config.json', '{ "schedule": { "enabled": false } }');
  const role = world.cast();
  const job = world.write('shop/job.js');
  const middle = world.write(
    'shop/middle.js',
    `require('child_process').spawn(process.execPath, [${JSON.stringify(job)}], { detached: true, stdio: 'ignore' }).unref();`,
  );
  const wait = world.write('shop/wait.js', `process.stdin.on('end', () => process.exit(7)).resume();`);
  const command = world.write(
    'my tools/build.cmd',
    `@"${process.execPath}" "${middle}"\r\n@"${process.execPath}" "${wait}"\r\n`,
  );
  const args = [path.join(dist, 'cli.js'), 'run', ...flags, '--', command];
  const run = spawn(process.execPath, args, { env: { ...process.env, ...role.env } });
  let stderr = '';
  run.stderr.on('data', (text) => (stderr += text));
  t.after(() => run.kill());
  return { world, run, job: role.ready(), done: once(run, 'close').then(([code]) => ({ code, stderr })) };
}

test('run passes on the exit code of a batch file, and ends what it left', async (t) => {
  const { world, run, job, done } = startRun(t);
  const [{ pid }, bystander] = await Promise.all([job, world.strand({ script: world.write('other/job.js') })]);
  run.stdin.end();
  const { code, stderr } = await done;
  assert.equal(code, 7, stderr);
  assert.match(stderr, new RegExp(`killed .*\\(${pid}\\)`));
  assert.deepEqual([isAlive(pid), isAlive(bystander.pid)], [false, true]);
});

test('run ends the whole tree at its time limit', async (t) => {
  const { job, done } = startRun(t, ['--max-runtime', '10s']);
  const [{ pid }, { code, stderr }] = await Promise.all([job, done]);
  assert.equal(code, 124, stderr);
  assert.match(stderr, /wait\.js/);
  assert.ok(!isAlive(pid));
});

test('when run itself is killed, the next sweep reaps its tree', async (t) => {
  const { world, run, job } = startRun(t);
  const { pid } = await job;
  assert.deepEqual((await world.reaperJson('sweep')).results, []);
  run.kill();
  await once(run, 'exit');
  assert.ok(isAlive(pid));
  await world.reaperJson('sweep');
  assert.ok(!isAlive(pid));
});
