import fs from 'node:fs';
import { after, afterEach, before, beforeEach } from 'node:test';
import { findEditor } from './editors.mjs';
import { createFixtures } from './fixtures.mjs';
import { rulesFile, writeRules } from './profile.mjs';
import { startEditor } from './workbench.mjs';

/**
 * One window for all the tests of a `describe`, with the view open and no sweep on opening. Before each test, `receive`
 * gets the editor, the window and fixtures of the test's own. The rules are the default ones again after it.
 */
export function useSharedWindow(receive, { settings, ...options } = {}) {
  let editor, window, fixtures;
  before(async () => {
    editor = await startEditor(await findEditor('newest'), {
      settings: { 'orphanReaper.sweepOnOpen': false, ...settings },
      ...options,
    });
    window = await editor.openWindow();
    await window.openView();
  });
  beforeEach(() => {
    fixtures = createFixtures(editor.profile.env);
    const rules = () => JSON.parse(fs.readFileSync(rulesFile(editor.profile.env), 'utf8'));
    receive({ editor, window, fixtures, rules });
  });
  afterEach(async (t) => {
    if (!t.passed) console.log(`The window shows:\n${await window.page.locator('.monaco-workbench').innerText()}`);
    await fixtures.dispose();
    writeRules(editor.profile.env);
    await window.page.keyboard.press('Escape');
    await window.command('Notifications: Clear All Notifications');
  });
  after(() => editor.stop());
}
