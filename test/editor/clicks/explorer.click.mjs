import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { explorerIn } from '../rig/explorer.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { rulesFile } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

const HTTP_SERVER = { args: ['--transport', 'http'], port: 0 };
const ONLY_LINUX = { skip: process.platform !== 'linux' && 'needs Linux' };

describe('the Process Explorer', () => {
  let editor, window, fixtures, rules, explorer, keyboard;
  useSharedWindow((shared) => {
    ({ editor, window, fixtures, rules } = shared);
    explorer = explorerIn(window);
    ({ keyboard } = window.page);
  });

  /** A new tab, so that no test inherits a filter or an order. */
  async function openWith(...rows) {
    await window.command('View: Close All Editors');
    await window.page.locator('iframe.webview').waitFor({ state: 'detached' });
    await explorer.open();
    for (const row of rows) await explorer.row(row).waitFor();
  }
  const selected = () => explorer.frame.getByRole('row', { selected: true }).locator('> .name').allTextContents();

  test('shows sessions with their processes and charts, and filters by name, folder and port', async () => {
    const [blog, shop] = ['blog', 'store'].map((name) => fixtures.claude(path.join(editor.profile.env.HOME, name)));
    const servers = [await blog.start('a/server.js', { port: 0 }), await shop.start('b/server.js', { port: 0 })];
    const orphan = await fixtures.orphanedServer('notes-mcp');
    await openWith(...servers, orphan, blog);
    assert.match(
      await explorer.row(servers[0]).getAttribute('aria-label'),
      new RegExp(
        `Session blog, Verdict running, Ports :${servers[0].port}, Memory [\\d.]+ MB, CPU \\d+%, Age .+, Folder blog$`,
      ),
    );
    await explorer
      .row('blog')
      .getByRole('img', { name: /^Memory .*MB, CPU up to \d+%$/ })
      .waitFor();

    await explorer.filter.fill(`:${servers[1].port}`);
    await explorer.untilColumn('name', ['store', 'b/server.js']);
    await explorer.grouped.uncheck();
    await explorer.filter.fill(`${blog.workspace}/ SERVER`);
    await explorer.untilColumn('pid', [servers[0].pid]);
    await explorer.filter.fill('notes');
    await explorer.untilColumn('verdict', ['zombie']);
    await explorer.filter.fill('no such thing');
    await explorer.frame.getByText('Nothing matches the filter.').waitFor();
  });

  test('sorts by a column, and keeps its order, filter and selection behind another tab and over a reload', async () => {
    const servers = [];
    for (const name of ['b-mcp', 'c-mcp', 'a-mcp']) servers.push(await fixtures.orphanedServer(name));
    await openWith(...servers);
    await explorer.grouped.uncheck();
    await explorer.filter.fill('-mcp');
    await explorer.button('Name').click();
    await explorer.untilColumn('name', ['a-mcp', 'b-mcp', 'c-mcp']);
    await explorer.button('Name').click();
    await explorer.untilColumn('name', ['c-mcp', 'b-mcp', 'a-mcp']);

    await explorer.row(servers[0]).dblclick();
    await window.page.locator('.editor-instance').getByText(`PID ${servers[0].pid}`).waitFor();
    await explorer.open();
    await explorer.untilColumn('name', ['c-mcp', 'b-mcp', 'a-mcp']);
    await window.reload();
    await explorer.untilColumn('name', ['c-mcp', 'b-mcp', 'a-mcp']);
    assert.deepEqual(await selected(), ['b-mcp']);
  });

  test('Kill asks about the selected rows, and leaves those that the filter has hidden', async () => {
    const hidden = await fixtures.orphanedServer('notes-mcp');
    const chosen = [
      await fixtures.orphanedServer('mail-a-mcp'),
      await fixtures.orphanedServer('mail-b-mcp', HTTP_SERVER),
    ];
    await openWith(hidden, ...chosen);
    for (const server of [hidden, ...chosen]) await explorer.row(server).click({ modifiers: ['ControlOrMeta'] });
    await explorer.filter.fill('mail-');
    await explorer.frame.getByText('2 rows selected').waitFor();
    await explorer.button('Kill').click();
    assert.match(
      await window.dialog.innerText(),
      /Kill 2 processes on .+\?\s+A sweep would leave alone:\s+• mail-b-mcp/,
    );
    await window.press('Kill');
    await untilDead(...chosen.map(({ pid }) => pid));
    await explorer.untilColumn('name', []);
    assert.ok(isAlive(hidden.pid));
  });

  test('Delete asks once the details show another row than the selected one, and not before', async () => {
    const servers = [];
    for (const [name, megabytes] of Object.entries({ 'a-mcp': 90, 'b-mcp': 45, 'c-mcp': 0 })) {
      servers.push(await fixtures.orphanedServer(name, { megabytes }));
    }
    const [a, b, c] = servers;
    await window.listed(...servers);
    await openWith(...servers);
    await explorer.row(c).click();
    await explorer.details.getByText(`PID ${c.pid}`).waitFor();
    await keyboard.press('Delete');
    await untilDead(c.pid);
    await explorer.row(c).waitFor({ state: 'detached' });
    // A kill that comes straight after another would ask anyway.
    await window.page.waitForTimeout(2000);

    await explorer.row(a).click();
    await keyboard.press('ControlOrMeta+ArrowDown');
    await explorer.details.getByText(`PID ${b.pid}`).waitFor();
    await explorer.frame.getByText('a-mcp selected').waitFor();
    await keyboard.press('Delete');
    await window.dialog.getByText(`a-mcp (PID ${a.pid})`).waitFor();
    await window.press('Cancel');
    assert.ok(isAlive(a.pid) && isAlive(b.pid));
  });

  test('the context menu protects a row, which Unprotect takes back', async () => {
    const server = await fixtures.orphanedServer('notes-mcp');
    await openWith(server);
    await explorer.row(server).click({ button: 'right' });
    await window.page.getByRole('menuitem', { name: 'Protect', exact: true }).hover();
    await keyboard.press('Enter');
    await explorer.row(server).getByText('protected').waitFor();
    assert.deepEqual(rules().protect, [{ job: 'notes-mcp', in: editor.profile.env.HOME }]);
    await explorer.button('Unprotect').click();
    await explorer.row(server).getByText('zombie').waitFor();
  });

  test('by keyboard alone it filters, sorts, folds, copies and kills, and ends the agent only with its session', async () => {
    const claude = fixtures.claude(path.join(editor.profile.env.HOME, 'blog'));
    const jobs = [await claude.start('export.js'), await claude.start('import.js')];
    await openWith(...jobs);
    await keyboard.type(claude.workspace);
    const press = async (...keys) => {
      for (const key of keys) await keyboard.press(key);
    };
    await press('ArrowDown', 'Tab', ...Array(5).fill('ArrowLeft'), 'Enter', 'Shift+Tab');
    await explorer.untilColumn('name', ['blog', 'claude', 'export.js', 'import.js']);
    await press('ArrowLeft');
    await explorer.untilColumn('name', ['blog']);
    await press('ArrowRight', 'End', 'Shift+ArrowUp');
    assert.deepEqual(await selected(), ['export.js', 'import.js']);
    assert.equal(
      await explorer.grid.getAttribute('aria-activedescendant'),
      await explorer.row(jobs[0]).getAttribute('id'),
    );
    await explorer.details.getByText('a live session holds it').waitFor();

    await press('ControlOrMeta+c');
    await until('the details to be copied', async () => {
      const copied = await window.page.evaluate(() => navigator.clipboard.readText());
      return jobs.every(({ pid }) => copied.includes(`PID ${pid} `));
    });
    await press('Shift+F10');
    await window.page.getByRole('menuitem', { name: 'Kill', exact: true }).waitFor();
    await press('Escape');
    await explorer.frame.locator('#grid:focus').waitFor();
    await press('ControlOrMeta+a', 'Delete');
    await window.dialog.getByText('Kill 2 processes').waitFor();
    await press('Enter');
    await untilDead(...jobs.map(({ pid }) => pid));
    await explorer.untilColumn('name', ['blog', 'claude']);
    assert.ok(isAlive(claude.pid));

    await explorer.frame.locator('#grid:focus').waitFor();
    await press('Home', 'Tab', 'Tab', 'Tab', 'Tab');
    await explorer.frame.locator('button:focus', { hasText: 'End Session…' }).waitFor();
    await press('Enter');
    await window.dialog.waitFor();
    await press('Enter');
    await untilDead(claude.pid);
  });

  test('process text stays text', ONLY_LINUX, async () => {
    const markup = '<img src=x onerror="document.title=1"><b>"';
    const server = await fixtures.orphanedServer(`${markup}-mcp`, {
      args: ['</div><script>1</script>', '--token=hunter2'],
    });
    await openWith(server);
    await explorer.row(server).click();
    assert.equal(await explorer.row(server).locator('> .name').textContent(), `${markup}-mcp`);
    await explorer.details.getByText('</div><script>1</script> --token=[redacted]').waitFor();
    assert.equal(await explorer.frame.locator('body :is(img, b, script:not([src]))').count(), 0);
    await assert.rejects(
      explorer.details.evaluate((element) => (element.innerHTML = '<b>')),
      /TrustedHTML/,
    );
  });

  test('says when the scan has failed, in place of rows that may be stale', async () => {
    await openWith(await fixtures.orphanedServer('notes-mcp'));
    fs.writeFileSync(rulesFile(editor.profile.env), '{ "protcet": [] }');
    await explorer.frame.getByRole('alert').getByText('"protcet" is not a known setting').waitFor();
    await explorer.untilColumn('name', []);
  });

  test('draws only the rows in sight, and reaches the last of many', ONLY_LINUX, async () => {
    const pids = await fixtures.orphanedCopies('many-mcp', 300);
    await openWith();
    await explorer.filter.fill('many-mcp');
    await explorer.frame.locator('#count', { hasText: /^300 / }).waitFor();
    await explorer.button('PID').click();
    await explorer.grid.press('End');
    await explorer.details.getByText(`PID ${Math.max(...pids)} `).waitFor();
    assert.equal(await explorer.grid.getAttribute('aria-rowcount'), '302');
    assert.ok((await explorer.rows.count()) < 60);

    await explorer.grid.press('Home');
    await explorer.button("Kill Session's Orphans").click();
    await window.press('Kill');
    await untilDead(...pids);
  });
});
