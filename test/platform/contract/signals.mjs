import assert from 'node:assert/strict';
import { isAlive, until } from '../fixtures/stage.mjs';

const targetOf = ({ pid, start, command }) => ({ pid, start, command });

export function signalContract(define) {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    define(`${signal} ends a verified target, and only that`, [], async ({ platform, stage, find }) => {
      const [victim, bystander] = [await stage.start(), await stage.start()];
      const targets = [targetOf(await find(victim)), targetOf(await find(bystander))];
      assert.deepEqual(await platform.areRunning(targets), [true, true]);

      assert.deepEqual(await platform.signal([targets[0]], signal), ['sent']);
      await victim.exited;
      assert.deepEqual(await platform.areRunning(targets), [false, true]);
      assert.deepEqual(await platform.signal([targets[0]], signal), ['gone']);
    });
  }

  define('refuses another start or another command, in order', [], async ({ platform, stage, find }) => {
    const [stranger, victim] = [await stage.start(), await stage.start()];
    const real = targetOf(await find(stranger));
    const earlier = { pid: real.pid, start: real.start - 1 };
    const later = { pid: real.pid, start: real.start + 1 };
    const renamed = { ...real, command: `${real.command} --other` };

    const deliveries = await platform.signal([earlier, targetOf(await find(victim)), later, renamed], 'SIGKILL');
    assert.deepEqual(deliveries, ['changed', 'sent', 'changed', 'changed']);
    await victim.exited;
    assert.deepEqual(await platform.areRunning([earlier, real]), [false, true]);
  });

  define('sends nothing to a target whose start is unknown', [], async ({ platform, stage, find }) => {
    const stranger = await stage.start();
    const [delivery] = await platform.signal([{ pid: stranger.pid, start: NaN }], 'SIGKILL');
    assert.ok(['changed', 'denied'].includes(delivery), delivery);
    assert.ok(await find(stranger));
    assert.ok(isAlive(stranger.pid));
  });

  define('stop and continue end nothing', [], async ({ platform, stage, find }) => {
    const target = targetOf(await find(await stage.start()));
    assert.deepEqual(await platform.signal([target], 'SIGSTOP'), ['sent']);
    assert.deepEqual(await platform.areRunning([target]), [true]);
    assert.deepEqual(await platform.signal([target], 'SIGCONT'), ['sent']);
    assert.deepEqual(await platform.areRunning([target]), [true]);
  });

  define('shows a stopped process as stopped', ['stop'], async ({ platform, stage, find }) => {
    const child = await stage.start();
    await platform.signal([targetOf(await find(child))], 'SIGSTOP');
    await until('the stop shows', async () => (await find(child)).state === 'stopped');
  });

  define('counts a zombie as gone', ['stop'], async ({ platform, stage, find }) => {
    // A stopped parent cannot collect its child.
    const role = stage.cast();
    const parent = await stage.start({ starts: { argv: [process.execPath, stage.write('child.cjs')], env: role.env } });
    const child = targetOf(await find(await role.ready()));
    await platform.signal([targetOf(await find(parent))], 'SIGSTOP');
    await until('the stop shows', async () => (await find(parent)).state === 'stopped');
    await platform.signal([child], 'SIGKILL');
    await until('the zombie shows', async () => (await find(child)).state === 'zombie');

    assert.deepEqual(await platform.areRunning([child]), [false]);
    assert.deepEqual(await platform.signal([child], 'SIGKILL'), ['gone']);
  });

  define('takes an empty list', [], async ({ platform }) => {
    assert.deepEqual([await platform.signal([], 'SIGKILL'), await platform.areRunning([])], [[], []]);
  });
}
