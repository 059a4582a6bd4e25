// A window as a person uses it.
import { until } from '../../real-agents/rig/wait.mjs';
import { VSIX } from './editors.mjs';
import { createFixtures } from './fixtures.mjs';
import { createProfile } from './profile.mjs';

/** A clean profile with the .vsix installed. No window is open yet, so fixtures can come first. */
export async function startEditor(editor, options = {}) {
  const profile = createProfile(editor, options);
  const fixtures = createFixtures(profile.env);
  await options.prepare?.(profile);
  editor.install(profile, VSIX);
  let running = await editor.start(profile, options);
  return {
    profile,
    fixtures,
    openWindow: async (workspace) => workbench(await running.openWindow(workspace)),
    /** VS Code runs an extension's uninstall script when it next starts. */
    async uninstall() {
      await running.stop();
      editor.uninstall(profile, 'orphan-reaper.orphan-reaper');
      running = await editor.start(profile, options);
      await running.openWindow();
    },
    async stop() {
      await running.stop();
      await fixtures.dispose();
      profile.remove();
    },
  };
}

async function workbench(page) {
  page.setDefaultTimeout(60_000);
  const status = (id) => page.locator(`[id="orphan-reaper.orphan-reaper.${id}"]`);
  const row = (text) => page.locator('.sidebar').getByRole('treeitem').filter({ hasText: text });
  const input = page.locator('.quick-input-box input');
  const option = (text) => page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text });
  const toast = (text) => page.locator('.notification-toast').filter({ hasText: text });

  async function command(title) {
    await page.keyboard.press('F1');
    await input.fill(`>${title}`);
    await option(title).first().click();
  }

  /** Resolves once the counter reads so. */
  async function counter(pattern, id = 'zombies') {
    let text;
    const reads = async () => pattern.test((text = (await status(id).innerText()).trim()));
    await until(() => `the status bar to match ${pattern}, not "${text}"`, reads);
  }

  await status('zombies').waitFor();
  return {
    page,
    status,
    row,
    input,
    option,
    toast,
    command,
    counter,
    dialog: page.locator('.monaco-dialog-box'),
    run: (title) => command(`Orphan Reaper: ${title}`),
    async openView() {
      await status('zombies').click();
      await page.locator('.sidebar .composite.title', { hasText: 'Orphan Reaper' }).waitFor();
    },
    async clickInline(text, action) {
      await row(text).hover();
      await row(text).getByRole('button', { name: action, exact: true }).click();
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      await status('zombies').waitFor();
    },
  };
}
