// Pictures of the installed .vsix at the sidebar's default width, with 0, 5 and 200 real orphans and with eight live
// sessions, in a light, a dark and a high-contrast theme. Linux only.
// node test/editor/screenshots.mjs FOLDER. The README's picture is readme.png.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rows, writeSession } from '../support/claude-home.mjs';
import { findEditor } from './rig/editors.mjs';
import { explorerIn } from './rig/explorer.mjs';
import { createFixtures } from './rig/fixtures.mjs';
import { writeRules } from './rig/profile.mjs';
import { startEditor } from './rig/workbench.mjs';

const [folder = '.cache/screenshots'] = process.argv.slice(2);
const THEMES = { light: 'Light Modern', contrast: 'Dark High Contrast', dark: 'Dark Modern' };
const HOUR = 3_600_000;
const settings = { 'orphanReaper.sweepOnOpen': false, 'breadcrumbs.enabled': false };

const { profile, openWindow, stop } = await startEditor(await findEditor('newest'), {
  settings,
  deviceScaleFactor: 1.5,
});
const project = (name) => path.join(profile.env.HOME, name);
let fixtures = createFixtures(profile.env);
try {
  fs.mkdirSync(folder, { recursive: true });
  await addEightSessions();
  // Until they are no longer new, and so are folded.
  await sleep(60_000);
  const window = await openWindow();
  await window.page.setViewportSize({ width: 1280, height: 560 });
  await window.openView();

  await shoot(window, 'sessions', /^0 zombies$/);
  await fixtures.dispose();
  fixtures = createFixtures(profile.env);
  await shoot(window, '0', /^0 zombies/);
  await addFiveOrphans();
  await shoot(window, '5', /^4 zombies · 1 to review/);
  await explorerIn(window).open();
  await save(window, 'readme');
  await window.command('View: Close All Editors');

  await fixtures.orphanedCopies('context7-mcp', 151);
  for (let n = 0; n < 44; n++) {
    await fixtures.orphanedCopies(`${['notes', 'mail', 'git', 'db'][n % 4]}${n % 11}-mcp`, 1);
  }
  await shoot(window, '200', /^199 zombies/);
} finally {
  await fixtures.dispose();
  await stop();
}

async function addFiveOrphans() {
  const crashed = fixtures.claude(profile.workspace);
  await crashed.startInShell('shop/vite', { port: 5173, megabytes: 180 });
  await crashed.start('shop/scripts/seed-orders.js');
  await crashed.crash();

  const workspace = project('blog');
  const live = fixtures.claude(workspace);
  await live.startInShell('blog/astro', { port: 4321, megabytes: 120 });
  const session = writeSession(project('.claude'), { pid: live.pid, workspace, id: live.sessionId });
  const model = 'claude-sonnet-4-5';
  const at = Date.now() - 14 * 60_000;
  const parent = session.subagent('Migrate the posts', { requests: 12, at, model });
  session.subagent('Check every link', { parent, requests: 31, at, model }).append(rows.assistant({ model }));
  parent.finish(at + 4 * 60_000);

  const idle = fixtures.claude(profile.workspace, { name: 'fix-login', idleMs: 2 * HOUR });
  await idle.start('node_modules/.bin/tsserver', { megabytes: 90 });

  await fixtures.orphanedServer('playwright-mcp', { megabytes: 60 });
  await fixtures.orphanedServer('mcp-server-sequential-thinking');
  await fixtures.orphanedServer('tickets-mcp', { args: ['--transport', 'http'], port: 8931 });
  writeRules(profile.env, { protect: ['postgres-mcp'] });
  await fixtures.orphanedServer('postgres-mcp');
}

async function addEightSessions() {
  const sessions = [
    ['shop', 'fix-login', 2 * HOUR],
    ['shop', 'Move checkout to the new payment API', 26 * HOUR],
    ['shop', undefined, 0.2 * HOUR],
    ['shop'],
    ['blog', undefined, 5 * HOUR],
    ['billing-service', undefined, 72 * HOUR],
    ['docs', 'release notes'],
    ['infra', undefined, 0.7 * HOUR],
  ];
  for (const [index, [place, name, idleMs]] of sessions.entries()) {
    await fixtures.hostedClaude(project(place), { name, idleMs, megabytes: 100 + ((index * 3) % 8) * 30 });
  }
}

async function shoot(window, scene, counter) {
  for (const [name, theme] of Object.entries(THEMES)) {
    await window.command('Preferences: Color Theme');
    await window.option('Modern').first().waitFor();
    await window.input.fill(theme);
    await window.option(theme).first().click();
    await window.run('Refresh');
    await window.counter(counter);
    await save(window, `${name}-${scene}`);
  }
}

async function save({ page, command }, name) {
  await command('Notifications: Clear All Notifications');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path.join(folder, `${name}.png`), animations: 'disabled' });
}
