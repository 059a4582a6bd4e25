// Windows refuses to replace a file while any process has it open.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createWorld } from './rig/world.mjs';

function holdConfig(t) {
  const world = createWorld(t);
  const file = world.write(path.join('reaper', 'config.json'), '{}');
  return { world, file, descriptor: fs.openSync(file, 'r') };
}

test('a write waits for a reader to close the file', async (t) => {
  const { world, file, descriptor } = holdConfig(t);
  // Each attempt has a temporary file of its own, so a second one means that the first was refused.
  const attempts = new Set();
  const watcher = fs.watch(world.home, (_, name) => {
    if (!/^config\.json\.\d+$/.test(name) || attempts.has(name)) return;
    if (attempts.add(name).size === 2) fs.closeSync(descriptor);
  });
  const { code, stderr } = await world.reaper('protect', 'add', 'kept-mcp');
  watcher.close();
  assert.equal(code, 0, stderr);
  assert.match(fs.readFileSync(file, 'utf8'), /kept-mcp/);
});

test('a file that stays open gives an error, and keeps its content', async (t) => {
  const { world, file, descriptor } = holdConfig(t);
  const { code, stderr } = await world.reaper('protect', 'add', 'kept-mcp');
  fs.closeSync(descriptor);
  assert.equal(code, 1);
  assert.match(stderr, /EPERM/);
  assert.equal(fs.readFileSync(file, 'utf8'), '{}');
});
