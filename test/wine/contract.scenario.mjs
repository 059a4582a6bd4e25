import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { defineContract, WINDOWS_LACKS } from '../platform/contract/index.mjs';

const { createWindowsPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);

// Wine names no owner for any IPv6 socket.
defineContract({ test, createPlatform: createWindowsPlatform, lacks: [...WINDOWS_LACKS, 'ipv6'] });

test('works in one worker thread after another, as in the editor', async () => {
  const code = `require(process.env.TEST_BACK_END).createWindowsPlatform().list()
    .then((snapshot) => require('node:worker_threads').parentPort.postMessage(snapshot))`;
  const self = ({ processes }) => processes.find(({ pid }) => pid === process.pid);
  for (let round = 0; round < 2; round++) {
    const worker = new Worker(code, { eval: true });
    const [snapshot] = await once(worker, 'message');
    await worker.terminate();
    assert.equal(self(snapshot).start, self(await createWindowsPlatform().list()).start);
  }
});
