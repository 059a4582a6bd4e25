// The Windows side: a scratch home, real processes and the built command line, for one test.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createStage } from '../../platform/fixtures/stage.mjs';

export { isAlive, until } from '../../platform/fixtures/stage.mjs';
export const dist = fileURLToPath(new URL('../../../dist', import.meta.url));

/** Sets this process's environment, which everything that the test starts inherits. */
export function createWorld(t) {
  const stage = createStage();
  t.after(stage.close);
  const home = path.join(stage.folder, 'reaper');
  Object.assign(process.env, {
    USERPROFILE: stage.folder,
    ORPHAN_REAPER_HOME: home,
    ORPHAN_REAPER_SCOPE: randomUUID(),
  });

  /** Runs node.exe to its end. */
  const node = (args, { env, input } = {}) =>
    new Promise((resolve) => {
      const options = { env: { ...process.env, ...env }, maxBuffer: Infinity };
      const done = (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr });
      execFile(process.execPath, args, options, done).stdin.end(input);
    });
  const reaper = (...args) => node([path.join(dist, 'cli.js'), ...args]);

  async function reaperJson(...args) {
    const { code, stdout, stderr } = await reaper(...args, '--json');
    assert.equal(code, 0, stderr + stdout);
    return JSON.parse(stdout);
  }

  return { ...stage, home, node, reaper, reaperJson };
}

/** Wine's cmd.exe, unlike Microsoft's, echoes the label that a launcher begins with. */
export const withoutEchoedLabel = (stdout) => stdout.replace(/^.*>:;.*$/m, '').trim();
