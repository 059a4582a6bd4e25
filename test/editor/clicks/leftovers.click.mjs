import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { writeRules } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

describe('the notice after a clean exit', () => {
  let editor, window, fixtures, rules;
  // The setting is left at its default, which the rig otherwise turns off.
  useSharedWindow((shared) => ({ editor, window, fixtures, rules } = shared), {
    settings: { 'orphanReaper.notifyOnLeftovers': undefined },
  });

  /** Gives a server and a watcher that a session has left, and its notice. */
  async function leave(name) {
    const claude = fixtures.claude(editor.profile.workspace);
    const server = await claude.start(`node_modules/.bin/${name}`, { port: 0 });
    const watcher = await claude.start('node_modules/.bin/tsc');
    await window.listed(server);
    await claude.exit();
    const text = new RegExp(`Claude Code left ${name} \\(:${server.port}\\) and tsc running, [\\d.]+ MB\\.`);
    return { server, watcher, notice: window.toast(text) };
  }
  const click = (notice, name) => notice.getByRole('button', { name }).click();

  test('End Them ends what it names', async () => {
    const { server, watcher, notice } = await leave('vite');
    await notice.waitFor();
    await click(notice, 'End Them');
    await window.press('Kill');
    await untilDead(server.pid, watcher.pid);
  });

  test('Keep holds against reapLeftoversAfter, which Always… sets, and each notice comes once', async () => {
    const kept = await leave('astro');
    await click(kept.notice, 'Keep');
    const left = await leave('next');
    await click(left.notice, 'Always…');
    assert.equal(await window.toast('astro').count(), 0);
    await window.option('after 1 hour').click();
    await until('the rule', () => rules().reapLeftoversAfter === '1h');

    writeRules(editor.profile.env, { reapLeftoversAfter: '1ms' });
    await window.run('Sweep Now');
    await untilDead(left.server.pid, left.watcher.pid);
    assert.ok(isAlive(kept.server.pid) && isAlive(kept.watcher.pid));
  });

  test('Always… shows the current choice, and Never takes it back', async () => {
    writeRules(editor.profile.env, { reapLeftoversAfter: '60m' });
    await window.run('Choose What Happens to Leftovers…');
    assert.match(await window.option('(current)').innerText(), /after 1 hour/);
    await window.option('Never').click();
    await until('the rule to go', () => !('reapLeftoversAfter' in rules()));
    await window.run('Choose What Happens to Leftovers…');
    assert.match(await window.option('(current)').innerText(), /Never/);
  });

  test('it can be silenced, and brought back', async () => {
    await click((await leave('nuxt')).notice, 'Always…');
    await window.option('Don’t tell me').click();
    const file = path.join(editor.profile.userData, 'User', 'settings.json');
    const isSilenced = () => /"orphanReaper.notifyOnLeftovers": ?false/.test(fs.readFileSync(file, 'utf8'));
    await until('the setting', isSilenced);
    await window.run('Choose What Happens to Leftovers…');
    await window.option('Tell me about leftovers again').click();
    await until('the setting to be undone', () => !isSilenced());
  });
});
