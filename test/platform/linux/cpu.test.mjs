import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createLinuxPlatform } from '../../../src/platform/linux';
import { linuxTest, newWorld } from '../../support/live.mjs';

linuxTest('a job that spins has a current CPU figure in every scan', async () => {
  const { pid } = await newWorld().start(['bash', '-c', 'ln -s $$ "$READY_IN/$READY"; while :; do :; done']);
  const platform = createLinuxPlatform();
  for (let scans = 0; scans < 8; scans += 1) {
    const info = (await platform.list()).processes.find((each) => each.pid === pid);
    await platform.inspectActivity([[info]]);
    expect(info.cpuPercent).toBeGreaterThan(0);
    expect(info.cpuPercent).toBeLessThan(130);
    // Readings that are closer together are not compared.
    await sleep(210);
  }
});
