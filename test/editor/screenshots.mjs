// Pictures of the installed .vsix with 0, 5 and 200 real orphans, in a light and a dark theme. Linux only.
// node test/editor/screenshots.mjs FOLDER. The README's picture is dark-5.png.
import fs from 'node:fs';
import path from 'node:path';
import { rows, writeSession } from '../support/claude-home.mjs';
import { findEditor } from './rig/editors.mjs';
import { startEditor } from './rig/workbench.mjs';

const [folder = '.cache/screenshots'] = process.argv.slice(2);
const THEMES = { light: 'Light Modern', dark: 'Dark Modern' };
const settings = {
  'orphanReaper.sweepOnOpen': false,
  'breadcrumbs.enabled': false,
  'editor.wordWrap': 'on',
  'editor.lineNumbers': 'off',
  'editor.fontSize': 13,
};

const { fixtures, profile, openWindow, stop } = await startEditor(await findEditor('newest'), {
  settings,
  deviceScaleFactor: 1.5,
});
try {
  const window = await openWindow();
  await window.page.setViewportSize({ width: 1100, height: 395 });
  await window.openView();
  await widenSidebar(window.page, 560);

  await shoot(window, 0);
  await addFiveOrphans();
  await window.run('Preview Sweep');
  await window.page.getByText('A sweep now would end').waitFor();
  await shoot(window, 5);
  await fixtures.orphanedCopies('context7-mcp', 151);
  for (let n = 0; n < 44; n++) {
    await fixtures.orphanedCopies(`${['notes', 'mail', 'git', 'db'][n % 4]}${n % 11}-mcp`, 1);
  }
  await shoot(window, 200, '151 ×');
} finally {
  await stop();
}

async function addFiveOrphans() {
  const crashed = fixtures.claude(profile.workspace);
  await crashed.start('shop/node_modules/.bin/vite', { port: 5173 });
  await crashed.start('shop/scripts/seed-orders.js');
  await crashed.crash();

  const workspace = path.join(profile.env.HOME, 'blog');
  const live = fixtures.claude(workspace);
  await live.start('blog/node_modules/.bin/astro', { port: 4321 });
  const session = writeSession(path.join(profile.env.HOME, '.claude'), {
    pid: live.pid,
    workspace,
    id: live.sessionId,
  });
  const at = Date.now() - 14 * 60_000;
  const parent = session.subagent('Migrate the posts', { requests: 12, at });
  session.subagent('Check every link', { parent, requests: 31, at }).append(rows.assistant(), rows.assistant());
  parent.finish(at + 4 * 60_000);

  await fixtures.orphanedServer('playwright-mcp');
  await fixtures.orphanedServer('mcp-server-memory');
  await fixtures.orphanedServer('tickets-mcp', { args: ['--transport', 'http'], port: 8931 });
}

async function widenSidebar(page, x) {
  const { x: left, width } = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(left + width, 300);
  await page.mouse.down();
  await page.mouse.move(x, 300);
  await page.mouse.up();
}

async function shoot(window, orphans, hovered) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, theme] of Object.entries(THEMES)) {
    await window.command('Preferences: Color Theme');
    await window.option('Modern').first().waitFor();
    await window.input.fill(theme);
    await window.option(theme).first().click();
    await window.run('Refresh');
    await window.counter(new RegExp(`^${orphans} zombies`));
    await window.command('Notifications: Clear All Notifications');
    await window.page.mouse.move(0, 0);
    if (hovered) await window.tooltip(hovered, hovered);
    await window.page.screenshot({ path: path.join(folder, `${name}-${orphans}.png`), animations: 'disabled' });
  }
}
