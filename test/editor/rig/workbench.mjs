// A window as a person uses it.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../../real-agents/rig/wait.mjs';
import { VSIX } from './editors.mjs';
import { createFixtures } from './fixtures.mjs';
import { createProfile } from './profile.mjs';

/** The extension takes a row's action that comes sooner after another for the second half of a double-click. */
const DOUBLE_CLICK_MS = 700;
const ON_LABEL = { position: { x: 90, y: 10 } };
/** For a step that is tried again. */
const SOON = { timeout: 10_000 };
const AT_ONCE = { timeout: 500 };
/** The editor delays a redraw by up to 200 ms. */
const REDRAW_MS = 250;

/**
 * A redraw at the very moment can swallow a click or close the palette, so a step gets a second try. That must stay rare:
 * a window may need one, and one more for every 25 steps.
 */
function createRetries() {
  const retried = [];
  let steps = 0;
  return async function withRetry(what, attempt, recover) {
    steps += 1;
    return attempt().catch(async (cause) => {
      retried.push(what);
      if (retried.length > 1 + steps / 25) throw new Error(`Too many retries: ${retried.join('; ')}`, { cause });
      console.log(`Trying again: ${what}`);
      await recover?.();
      return attempt();
    });
  };
}

/** A row or an option is named by its text, or by the fixture that it stands for. */
const textOf = (what) => (what.pid ? new RegExp(`PID ${what.pid}(?!\\d)`) : what);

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
  page.setDefaultTimeout(Number(process.env.TEST_PATIENCE_MS ?? 60_000));
  let clickedAt = -Infinity;
  const withRetry = createRetries();
  const status = (id) => page.locator(`[id="orphan-reaper.orphan-reaper.${id}"]`);
  const view = page.locator('.sidebar .pane').first();
  const row = (what) => view.getByRole('treeitem').filter({ hasText: textOf(what) });
  const dialog = page.locator('.monaco-dialog-box');
  const terminal = (text) => page.locator('.terminal-wrapper.active .xterm-rows', { hasText: text });
  const run = (title) => command(`Orphan Reaper: ${title}`);
  const input = page.locator('.quick-input-box input');
  const option = (what) => page.locator('.quick-input-list .monaco-list-row').filter({ hasText: textOf(what) });
  const toast = (text) => page.locator('.notification-toast').filter({ hasText: text });

  async function command(title) {
    await withRetry(`the palette's "${title}"`, async () => {
      await page.keyboard.press('F1');
      await input.fill(`>${title}`, SOON);
      await option(title).first().click(SOON);
    });
  }

  async function clickUntil(what, state, click) {
    await row(what).waitFor();
    await withRetry(`making ${textOf(what)} ${JSON.stringify(state)}`, async () => {
      await click(row(what));
      await row(what).and(view.getByRole('treeitem', state)).waitFor(SOON);
    });
  }

  /**
   * Follows a row until its button shows and keeps still, and then clicks once. Another row's tooltip may cover it, and a
   * new line of the view's message moves it.
   */
  async function clickButton(target, action, { clickCount = 1 } = {}) {
    const button = target.getByRole('button', { name: action, exact: true });
    let place;
    await until(`the button ${action}`, async () => {
      if (!place) {
        await page.mouse.move(0, 0);
        await target.hover(SOON);
      }
      const earlier = place;
      place = await button.boundingBox(AT_ONCE).catch(() => null);
      if (place && isDeepStrictEqual(place, earlier)) return true;
      await sleep(REDRAW_MS);
      return false;
    });
    await page.mouse.click(place.x + place.width / 2, place.y + place.height / 2, { clickCount });
  }
  /** The rows may have shown before the scan that was asked for, which can still move them. */
  async function untilStill() {
    await until('the view to be drawn', async () => {
      const before = await view.innerText();
      await sleep(REDRAW_MS);
      const isScanning = await page.locator('.sidebar .monaco-progress-container.active').count();
      return !isScanning && before === (await view.innerText());
    });
  }
  /** On the label, a click would run the row's command instead. */
  const onTwistie = (target) => target.locator('.monaco-tl-twistie').click();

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
    view,
    dialog,
    run,
    terminal,
    clickButton,
    async openTerminal() {
      await command('Terminal: Create New Terminal');
      await terminal(/[$#%]/).waitFor();
    },
    /** For `fixtures.startIdle`: types the command line into the focused terminal, between these two. */
    typed:
      (before = '', after = '') =>
      ({ file, args, env }) => {
        const variables = Object.entries(env).map((entry) => entry.join('='));
        return page.keyboard.type(`${[...variables, before, file, args[0], after].join(' ')}\n`);
      },
    press: (name) => dialog.getByRole('button', { name, exact: true }).click(),
    fold: (what) => clickUntil(what, { expanded: false }, onTwistie),
    unfold: (what) => clickUntil(what, { expanded: true }, onTwistie),
    async select(...rows) {
      for (const [index, each] of rows.entries()) {
        const modifiers = index > 0 ? ['ControlOrMeta'] : [];
        await clickUntil(each, { selected: true }, (target) => target.click({ ...ON_LABEL, modifiers }));
      }
    },
    clickRow: (what) => row(what).click(ON_LABEL),
    async fromMenu(what, title) {
      await row(what).click({ button: 'right', ...ON_LABEL });
      await page.getByRole('menuitem', { name: title }).hover();
      await page.keyboard.press('Enter');
    },
    /** Scans, and waits for these rows. */
    async listed(...rows) {
      await run('Refresh');
      for (const each of rows) await row(each).waitFor();
      await untilStill();
    },
    async openView() {
      await status('zombies').click();
      await page.locator('.sidebar .composite.title', { hasText: 'Orphan Reaper' }).waitFor();
    },
    /** `effect` is a locator that the click shows, or a check. */
    async clickInline(text, action, effect) {
      const hasWorked = typeof effect === 'function' ? effect : () => effect.isVisible();
      async function attempt() {
        await sleep(Math.max(0, clickedAt + DOUBLE_CLICK_MS - performance.now()));
        await clickButton(row(text), action);
        await until(`${action} to take effect`, hasWorked, 20_000);
        clickedAt = performance.now();
      }
      await withRetry(`clicking ${action}`, attempt, () => page.keyboard.press('Escape'));
    },
    /** Rests the pointer on a row's button. Gives a click at that place, whichever row is there by then. */
    async restOn(what, action) {
      await row(what).hover();
      await row(what).getByRole('button', { name: action, exact: true }).hover();
      return async () => {
        await page.mouse.down();
        await page.mouse.up();
      };
    },
    async tooltip(text, shown) {
      const hover = page.locator('.monaco-hover', { hasText: shown });
      await withRetry(`the tooltip of ${textOf(text)}`, async () => {
        await page.mouse.move(0, 0);
        async function follow() {
          const isBelowPointer = await row(text).evaluate((element) => element.matches(':hover'));
          if (!isBelowPointer) await row(text).hover({ position: { x: 80, y: 10 } });
          return hover.isVisible();
        }
        await until(`the tooltip ${shown}`, follow, SOON.timeout);
      });
      return hover;
    },
    /** Hides the view and shows it again, after which no row counts as having moved under the pointer. */
    async reopenView() {
      await command('View: Toggle Primary Side Bar Visibility');
      await view.waitFor({ state: 'hidden' });
      await command('View: Toggle Primary Side Bar Visibility');
      await view.waitFor();
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
      await status('zombies').waitFor();
    },
  };
}
