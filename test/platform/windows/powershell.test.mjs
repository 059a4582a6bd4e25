import fs from 'node:fs';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { createFallbackPlatform } from '../../../src/platform/windows/fallback';
import { createScriptRunner } from '../../../src/platform/windows/powershell';
import { createStage } from '../fixtures/stage.mjs';
import { printing } from '../fixtures/unix-tools.mjs';

let stage;
beforeEach(() => void (stage = createStage()));
afterEach(() => stage.close());

describe.skipIf(process.platform === 'win32')('with a shell script for PowerShell', () => {
  test('scripts run one at a time', async () => {
    const log = stage.write('log', '');
    const run = createScriptRunner(
      stage.write('ps', `#!/bin/sh\necho "$5" >>'${log}'; sleep 0.1; echo "$5" >>'${log}'`),
    );
    await Promise.all([run('a'), run('b')]);
    expect(fs.readFileSync(log, 'utf8')).toBe('a\na\nb\nb\n');
  });

  test('none is started just after one has hung', async () => {
    const run = createScriptRunner(stage.write('ps', '#!/bin/sh\nexec sleep 600'), 50);
    await expect(run('a')).rejects.toThrow(/within 50 ms$/);
    await expect(run('b')).rejects.toThrow('not tried again yet');
  });

  const fallback = (output) =>
    createFallbackPlatform('Blocked', {
      powershell: stage.write('ps', printing(output)),
      netstat: stage.write('netstat', printing('')),
    });

  test('a list without this process is a failure, and nothing counts as signalled or gone', async () => {
    const platform = fallback('8|4|1|1|1|65|65;end');
    const target = { pid: (await stage.start()).pid, start: 1 };
    await expect(platform.list()).rejects.toThrow('lacks this process');
    expect(await platform.signal([target], 'SIGKILL')).toEqual(['denied']);
    expect(await platform.areRunning([target])).toEqual([true]);
  });

  test('a silent netstat leaves the sockets unread, and doctor names each loss', async () => {
    const platform = fallback(`${process.pid}|4|1|1|1|65|65;end`);
    const { processes } = await platform.list();
    await platform.inspectActivity([processes]);
    expect(processes[0].unread).toContain('sockets');
    expect(await platform.diagnose()).toMatchObject([
      { name: 'Native addon', status: 'limited', detail: expect.stringMatching(/^Blocked.*markers/) },
      { name: 'Listeners and clients', status: 'limited' },
    ]);
  });
});
