import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { serverScript } from './rig/servers.mjs';
import { createWorld, isAlive, until } from './rig/world.mjs';

const { createWindowsPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);

test("names the file behind a process's output, and nothing for a pipe", async (t) => {
  const world = createWorld(t);
  const bash = world.write('Git/bin/bash.exe', fs.readFileSync(process.env.ComSpec));
  const log = world.write('my tasks é/b1.output', '');
  const output = fs.openSync(log, 'w');
  const shells = [output, 'pipe'].map((stdout) => spawn(bash, ['/k', 'rem', '-c', 'job'], { stdio: ['pipe', stdout] }));
  fs.closeSync(output);
  try {
    const platform = createWindowsPlatform();
    const { processes } = await platform.list();
    const infos = shells.map(({ pid }) => processes.find((info) => info.pid === pid));
    await platform.inspectOrigin(infos, new Set());
    const paths = infos.map(({ stdoutPath }) => stdoutPath);
    assert.deepEqual(paths, [log, undefined]);
  } finally {
    for (const shell of shells) shell.kill();
  }
});

const LAUNCHER = `require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit', detached: true }).unref()`;

test('a server whose launcher has exited lives as long as its client, and no longer', async (t) => {
  const world = createWorld(t);
  const role = world.cast();
  const argv = [process.execPath, '-e', LAUNCHER, serverScript(world, 'mcp-veo3')];
  const client = await world.start({ starts: { argv, stdio: 'pipe', env: role.env } });
  const server = await role.ready();
  await until('the launcher has exited', () => !isAlive(server.ppid));

  assert.deepEqual(
    await world.reaperJson('sweep', '--min-age', '0').then(({ results, findings }) => [results, findings]),
    [[], []],
  );
  await client.end();
  const { results, findings } = await world.reaperJson('sweep', '--min-age', '0');
  assert.deepEqual(
    results.map(({ pid, outcome }) => [pid, outcome]),
    [[server.pid, 'killed']],
  );
  assert.ok(findings[0].evidence.some(({ code }) => code === 'client-gone'));
});

test('a server that is blocked on its input holds up no scan', async (t) => {
  const world = createWorld(t);
  const script = world.write('blocked-mcp.js', `console.log('ready'); require('fs').readSync(0, Buffer.alloc(1));`);
  const server = spawn(process.execPath, [script]);
  t.after(() => server.kill());
  await once(server.stdout, 'data');
  const platform = createWindowsPlatform();
  const info = (await platform.list()).processes.find(({ pid }) => pid === server.pid);
  await platform.inspectOrigin([info], new Set());
  assert.notEqual(info.stdin, 'peer-gone');
  assert.equal(info.stdout, 'peer-alive');
  assert.ok(isAlive(server.pid));
});
