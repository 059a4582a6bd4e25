// The extension's worker thread on Windows, with no editor around it.
import assert from 'node:assert/strict';
import { on } from 'node:events';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { before, test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { createWorld, dist, isAlive } from './rig/world.mjs';

const SCHTASKS = path.join(process.env.SystemRoot, 'System32', 'schtasks.exe');

// The service that schtasks.exe starts on demand would otherwise inherit, and hold, the first caller's pipes.
before(() => spawnSync(SCHTASKS, ['/delete', '/tn', 'none', '/f'], { stdio: 'ignore' }));

async function inWindow(work) {
  const env = { ...process.env, ORPHAN_REAPER_SELF_INSTALL: '1' };
  const worker = new Worker(path.join(dist, 'scanner.js'), { env, workerData: { folders: [], attention: 'hidden' } });
  const messages = on(worker, 'message');
  async function call(method, ...args) {
    worker.postMessage({ id: 0, method, args });
    for (;;) {
      const [{ type, value, error }] = (await messages.next()).value;
      assert.equal(error, undefined);
      if (type === 'reply') return value;
    }
  }
  try {
    return await work(call);
  } finally {
    await worker.terminate();
  }
}

test("the extension's worker sweeps through the addon, also after an earlier worker has ended", async (t) => {
  const world = createWorld(t);
  world.write('reaper/config.json', '{ "minAge": "0s" }');
  for (const name of ['notes-mcp', 'mail-mcp']) {
    const orphan = await world.strand({ script: world.write(`${name}.cjs`) });
    const { reaped, results } = await inWindow(async (call) => {
      await call('openWindow', world.folder);
      return call('sweep', { trigger: 'window' });
    });
    assert.deepEqual([reaped.length, results.map(({ outcome }) => outcome)], [1, ['killed']]);
    assert.match(reaped[0].name, new RegExp(name));
    assert.equal(isAlive(orphan.pid), false);
  }
});

test('the first window installs the schedule and tells of it once, and Turn Off lasts', async (t) => {
  createWorld(t);
  const activate = () =>
    inWindow(async (call) => ({
      tells: await call('selfInstallSchedule'),
      isInstalled: (await call('scheduleStatus')).installed,
    }));
  assert.deepEqual(await activate(), { tells: true, isInstalled: true });
  assert.deepEqual(await activate(), { tells: false, isInstalled: true });
  await inWindow((call) => call('uninstallSchedule'));
  assert.deepEqual(await activate(), { tells: false, isInstalled: false });
});
