import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findEditor } from '../rig/editors.mjs';
import { isAlive } from '../rig/fixtures.mjs';
import { startEditor } from '../rig/workbench.mjs';

for (const age of ['oldest', 'newest']) {
  test(`in a clean profile of the ${age} VS Code, opening an untrusted window sweeps`, async (t) => {
    const { fixtures, profile, openWindow, stop } = await startEditor(await findEditor(age), { trusted: false });
    t.after(stop);
    const server = await fixtures.orphanedServer('notes-mcp');
    const [crashed, exited, live] = [1, 2, 3].map(() => fixtures.claude(profile.workspace));
    const jobs = [await crashed.start('import.js'), await exited.start('export.js'), await live.start('build.js')];
    await Promise.all([crashed.crash(), exited.exit()]);

    const window = await openWindow();
    await window.toast(/Swept up 2 zombies holding \d+ MB/).waitFor();
    await window.page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
    assert.deepEqual(
      [server, ...jobs].map(({ pid }) => isAlive(pid)),
      [false, false, true, true],
    );
    await window.counter(/^0 zombies · 1 to review · [\d.]+ MB$/);
    await window.openView();
    await window.row(`PID ${jobs[1].pid}`).waitFor();
  });
}
