// A window as a person uses it.
import fs from 'node:fs';
import path from 'node:path';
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
    async uninstall({ command, page }, { restarts = true } = {}) {
      await command('Extensions: Show Installed Extensions');
      await page.locator('.extension-list-item', { hasText: 'Orphan Reaper' }).click();
      await page.locator('.extension-editor').getByRole('button', { name: 'Uninstall' }).first().click();
      const obsolete = path.join(profile.extensions, '.obsolete');
      await until(
        'the editor to notice',
        () => fs.existsSync(obsolete) && fs.readFileSync(obsolete, 'utf8').includes('orphan-reaper'),
      );
      if (!restarts) return;
      await running.stop();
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

  /** A redraw of the tree can take the focus, which closes the palette as it opens. */
  async function command(title) {
    const type = async () => {
      await page.keyboard.press('F1');
      await input.fill(`>${title}`, { timeout: 5000 });
      await option(title).first().waitFor({ timeout: 10_000 });
    };
    await type().catch(type).catch(type);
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
    /** `effect` is a locator that the click shows, or a check. A redraw at the very moment swallows a click. */
    async clickInline(text, action, effect) {
      const hasWorked = typeof effect === 'function' ? effect : () => effect.isVisible();
      async function attempt() {
        await row(text).hover();
        await row(text).getByRole('button', { name: action, exact: true }).click({ timeout: 10_000 });
        await until(`${action} to take effect`, hasWorked, 20_000);
      }
      await attempt().catch(async () => {
        console.log(`Clicking ${action} again`);
        await page.keyboard.press('Escape');
        await attempt();
      });
    },
    /** A redraw closes a tooltip, so it may take another try. */
    async tooltip(text, shown) {
      const hover = page.locator('.monaco-hover', { hasText: shown });
      await until('the tooltip', async () => {
        await page.mouse.move(0, 0);
        await row(text).hover({ position: { x: 80, y: 10 } });
        return hover.waitFor({ timeout: 5000 }).then(
          () => true,
          () => false,
        );
      });
      return hover;
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      await status('zombies').waitFor();
    },
  };
}
