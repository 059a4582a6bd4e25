import { describe, expect, test } from 'vitest';
import { createLinuxPlatform } from '../../../src/platform/linux';
import { isLinux, newWorld } from '../../support/live.mjs';
import { until } from '../../support/until.mjs';

describe.runIf(isLinux)("a pipe's writer", () => {
  async function readerIn(line) {
    const world = newWorld();
    const reader = `"${process.execPath}" ${world.write('reader.js')}`;
    const { pid } = await world.start(['bash', '-c', line.replace('READER', reader)], {
      stdio: 'ignore',
      detached: true,
    });
    return async () => {
      const platform = createLinuxPlatform();
      const info = (await platform.list()).processes.find((each) => each.pid === pid);
      await platform.inspectOrigin([info], new Set());
      return info.stdin;
    };
  }

  test.for([
    ['its parent', 'exec 3> >(exec READER); wait $!'],
    ['a member of its process group', 'sleep 600 | READER'],
    ['a process in another session', 'setsid sleep 600 | READER'],
  ])('is found where it is %s', async ([, line]) => {
    const inputOf = await readerIn(line);
    expect(await inputOf()).toBe('peer-alive');
  });

  test('is known to have gone once it has exited', async () => {
    const inputOf = await readerIn('true | READER');
    expect(await until('the input is closed', async () => (await inputOf()) === 'peer-gone')).toBe(true);
  });
});
