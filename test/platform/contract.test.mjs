import { describe, test } from 'vitest';
import { createDarwinPlatform } from '../../src/platform/darwin';
import { createLinuxPlatform, isProcUsable } from '../../src/platform/linux';
import { createPortablePlatform } from '../../src/platform/portable';
import { createWindowsPlatform } from '../../src/platform/windows';
import { createFallbackPlatform } from '../../src/platform/windows/fallback';
import { defineContract, FALLBACK_LACKS, WINDOWS_LACKS } from './contract/index.mjs';
import { hasLsof, hasPs } from './fixtures/unix-tools.mjs';

const on = (name) => process.platform === name;

describe.runIf(on('linux') && isProcUsable())('Linux', () => {
  defineContract({ test, createPlatform: createLinuxPlatform });
});

describe.runIf(!on('darwin') && hasPs && hasLsof)('portable', () => {
  // In the C locale procps prints "?" for each non-ASCII byte, and only macOS's lsof shows a socket's lost peer.
  defineContract({ test, createPlatform: createPortablePlatform, lacks: ['unicode', 'peers'] });
});

describe.runIf(on('darwin'))('macOS', () => defineContract({ test, createPlatform: createDarwinPlatform }));

describe.runIf(on('win32'))('Windows', () => {
  defineContract({ test, createPlatform: createWindowsPlatform, lacks: WINDOWS_LACKS });
});

describe.runIf(on('win32'))('Windows without the addon', { timeout: 180_000 }, () => {
  defineContract({ test, createPlatform: () => createFallbackPlatform('Not loaded'), lacks: FALLBACK_LACKS });

  test('gives the same start as the addon', async ({ expect }) => {
    const startBy = async (platform) => (await platform.list()).processes.find(({ pid }) => pid === process.pid).start;
    expect(await startBy(createFallbackPlatform('Not loaded'))).toBe(await startBy(createWindowsPlatform()));
  });
});
