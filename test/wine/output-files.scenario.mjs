import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { createWorld } from './rig/world.mjs';

const { createWindowsPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);

test("names the file behind a command shell's output, and nothing for a pipe", async (t) => {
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
