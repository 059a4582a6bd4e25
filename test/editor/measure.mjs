// What the extension costs a real editor. Linux only. By itself: node test/editor/measure.mjs [PROCESSES [IDLE_SECONDS]]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { findEditor, ROOT } from './rig/editors.mjs';
import { createFixtures } from './rig/fixtures.mjs';
import { createProfile } from './rig/profile.mjs';
import { runInHost } from './rig/run-in-host.mjs';

/**
 * Starts `processes` idle processes, `orphans` of them orphaned servers, and opens a window on the built extension.
 * Resolves to:
 * - `activationMs`: loading the bundle and running `activate`;
 * - `longestDelayMs`: the extension host's longest event-loop delay over `scans` scans with the view open;
 * - `longestBlockMs`: the same without the time that its thread waited for a core, which the browser competes for,
 *   and `baselineBlockMs`, that figure before the extension was loaded;
 * - `visibleCpuPercent`, `exploringCpuPercent` and `idleCpuPercent`: the share of a core that the whole host, worker included,
 *   uses with the view visible, the explorer open too, and both hidden; and `baselineCpuPercent`, its share once the extension is deactivated. Absent with 0 s.
 */
export async function measureEditor({ processes, orphans = 20, scans = 20, idleSeconds = 120 }) {
  const editor = await findEditor('newest');
  const profile = createProfile(editor, { rules: { autoReap: false } });
  const fixtures = createFixtures(profile.env);
  let filler;
  try {
    await fixtures.orphanedCopies('playwright-mcp', orphans);
    const loop = `for i in $(seq ${processes - orphans}); do sleep 3600 & done; echo ready; wait`;
    filler = spawn('sh', ['-c', loop], { env: profile.env, stdio: ['ignore', 'pipe', 'inherit'], detached: true });
    await once(filler.stdout, 'data');
    const extension = copyWithoutActivation(path.join(profile.env.HOME, 'extension'));
    const script = path.join(extension, 'probe.cjs');
    return await runInHost(editor, profile, { extension, script, options: { scans, idleSeconds } });
  } finally {
    // Its children hold its output, so that closes once all have gone, and the next measure starts from nothing.
    if (filler && process.kill(-filler.pid, 'SIGKILL')) await once(filler, 'close');
    await fixtures.dispose();
    profile.remove();
  }
}

/** So that the probe can take its baseline first, and then time the activation. */
function copyWithoutActivation(folder) {
  for (const name of ['dist', 'media']) fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
  fs.copyFileSync(new URL('rig/probe.cjs', import.meta.url), path.join(folder, 'probe.cjs'));
  const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, activationEvents: [] }));
  return folder;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [processes = 1000, idleSeconds] = process.argv.slice(2).map(Number);
  console.log(await measureEditor({ processes, idleSeconds }));
}
