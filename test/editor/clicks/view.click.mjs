import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { rulesFile } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

const HTTP_SERVER = { args: ['--transport', 'http'], port: 0 };

describe('the view, in Restricted Mode', () => {
  let editor, window, fixtures, rules;
  useSharedWindow((shared) => ({ editor, window, fixtures, rules } = shared), {
    trusted: false,
    prepare({ userData }) {
      const keys = [{ key: 'f9', command: 'orphanReaper.pickAndKill' }];
      fs.writeFileSync(path.join(userData, 'User', 'keybindings.json'), JSON.stringify(keys));
    },
  });

  test('says that nothing was found, and then counts orphans as they appear', async () => {
    await window.page.locator('.sidebar').getByText('No orphans found.').waitFor();
    await window.counter(/^0 zombies$/);
    await fixtures.orphanedServer('notes-mcp');
    await fixtures.orphanedServer('tickets-mcp', HTTP_SERVER);
    await window.counter(/^1 zombie · 1 to review · \d+ MB$/);
  });

  test('Kill ends an abandoned one at once, and asks before one that is for review', async () => {
    const abandoned = await fixtures.orphanedServer('notes-mcp');
    const listening = await fixtures.orphanedServer('tickets-mcp', HTTP_SERVER);
    await window.listed(abandoned, listening);
    await window.reopenView();
    await window.clickInline(abandoned, 'Kill', () => !isAlive(abandoned.pid));
    await window.counter(/^0 zombies · 1 to review/);

    await window.clickInline(listening, 'Kill', window.dialog);
    assert.match(
      await window.dialog.innerText(),
      new RegExp(`Kill 1 process on .+\\?\\s+A sweep would leave alone:\\s+• tickets-mcp \\(PID ${listening.pid}\\)`),
    );
    await window.press('Cancel');
    await window.clickInline(listening, 'Kill', window.dialog);
    assert.ok(isAlive(listening.pid));
    await window.press('Kill');
    await untilDead(listening.pid);
  });

  test('Kill… ends the ticked ones', async () => {
    const servers = [];
    for (const name of ['a-mcp', 'b-mcp', 'c-mcp']) servers.push(await fixtures.orphanedServer(name));
    await window.run('Kill…');
    for (const server of servers.slice(1)) await window.option(server).click();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.press('Kill');
    await untilDead(servers[1].pid, servers[2].pid);
    assert.ok(isAlive(servers[0].pid));
  });

  test("Kill… starts from the tree's selection, even a live session's job, and asks", async () => {
    const [chosen, other] = [await fixtures.orphanedServer('a-mcp'), await fixtures.orphanedServer('b-mcp')];
    const job = await fixtures.claude(editor.profile.workspace).start('import.js');
    await window.listed(chosen, other, job);
    await window.select(chosen, job);
    await window.run('Kill…');
    await window.option(other).waitFor();
    await window.page.keyboard.press('Enter');
    await window.press('Kill');
    await untilDead(chosen.pid, job.pid);
    assert.ok(isAlive(other.pid));
  });

  test('a tooltip stays open while rows come beside and above its own, and they show afterwards', async () => {
    const read = await fixtures.orphanedServer('notes-mcp');
    await window.listed(read);
    const tooltip = await (await window.tooltip(read, 'notes-mcp')).elementHandle();
    const beside = await fixtures.orphanedServer('large-mcp', { megabytes: 50 });
    const claude = fixtures.claude(editor.profile.workspace);
    const above = await claude.start('import.js', { megabytes: 150 });
    await claude.crash();
    await window.counter(/^3 zombies/);
    // The editor delays a redraw by up to 200 ms.
    await window.page.waitForTimeout(1000);
    assert.ok(await tooltip.isVisible());
    for (const each of [beside, above]) await window.row(each).waitFor();
  });

  test('Kill… keeps the focus when there is news for the tree that had it', async () => {
    const [first, second] = [await fixtures.orphanedServer('a-mcp'), await fixtures.orphanedServer('b-mcp')];
    const claude = fixtures.claude(editor.profile.workspace);
    const job = await claude.start('import.js');
    await window.listed(first, second, job);
    await window.clickRow(first);
    // The tree hears a moment late that it has lost the focus. Here that moment lasts as long as the picker.
    const deafness = await window.view.evaluateHandle((pane) => {
      const controller = new AbortController();
      const options = { capture: true, signal: controller.signal };
      for (const type of ['blur', 'focusout']) pane.addEventListener(type, (event) => event.stopPropagation(), options);
      return controller;
    });
    try {
      await window.page.keyboard.press('F9');
      await window.option(second).waitFor();
      await claude.crash();
      await window.counter(/^3 zombies/);
      await window.page.keyboard.type('a-mcp', { delay: 100 });
      assert.equal(await window.input.inputValue(), 'a-mcp');
      assert.ok(await window.option(first).isVisible());
      await window.page.keyboard.press('Escape');
    } finally {
      await deafness.evaluate((controller) => controller.abort());
    }
    await window.row('crashed').waitFor();
  });

  test("Always Reap writes a rule that Undo takes back, and Kill Session's Orphans ends that session's", async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const jobs = [await claude.start('import.js'), await claude.start('export.js')];
    await claude.exit();
    const other = await fixtures.orphanedServer('notes-mcp');

    await window.run('Always Reap This Program');
    await window.option(jobs[0]).click();
    await window.press('Always Reap');
    await window.toast('Sweeps now end').waitFor();
    assert.match(rules().allow[0].job, /import\.js$/);
    await window.toast('Sweeps now end').getByRole('button', { name: 'Undo' }).click();
    await until('the rule to go', () => rules().allow.length === 0);

    await window.clickInline(/Claude Code.*2 to review/, "Kill Session's Orphans", window.dialog);
    await window.press('Kill');
    await untilDead(...jobs.map(({ pid }) => pid));
    assert.ok(isAlive(other.pid));
  });

  test('copies read as one row, whose expansion and selection survive a refresh', async () => {
    const first = await fixtures.orphanedServer('notes-mcp');
    for (let i = 0; i < 2; i++) await fixtures.orphanedServer('notes-mcp');
    await window.run('Refresh');
    await window.unfold('3 × notes-mcp');
    await window.clickRow(first);
    await fixtures.orphanedServer('notes-mcp');
    await window.run('Refresh');
    assert.equal(await window.row('4 × notes-mcp').getAttribute('aria-expanded'), 'true');
    assert.equal(await window.row(first).getAttribute('aria-selected'), 'true');
  });

  test('process text stays text', { skip: process.platform === 'win32' && 'no such file name' }, async () => {
    const name = '$(bug)[x](command:orphanReaper.openRules)**b**-mcp';
    const args = ['![i](file:///x.png) <a href="x">y</a> \u001b[31m\n', ...Array(10).fill('A'.repeat(100_000))];
    const server = await fixtures.orphanedServer(name, {
      args: process.platform === 'linux' ? args : args.slice(0, 2),
    });
    async function assertInert(element) {
      const text = (await element.innerText()).replaceAll('\u2060', '');
      assert.ok(text.includes('$(bug)[x](command:'), text);
      assert.ok(text.length < 2000 && !text.includes('\u001b'));
      assert.equal(await element.locator('.codicon-bug, a[href], a[data-href], img, strong').count(), 0);
    }

    await window.run('Refresh');
    await assertInert(window.row(server));
    await assertInert(await window.tooltip(server, 'Zombie'));
    await window.run('Kill…');
    await assertInert(window.option(server));
    await window.page.keyboard.press('Escape');
    await window.run('Sweep Now');
    await assertInert(window.toast('Swept up 1 zombie').locator('.notification-list-item-message'));
  });

  test('our documents have no warning boxes around their bullets', async () => {
    await fixtures.orphanedServer('notes-mcp');
    await window.run('Preview Sweep');
    await window.page.locator('.editor-instance').getByText('• notes-mcp').waitFor();
    await window.page.locator('.statusbar').getByText('Orphan Reaper Report').waitFor();
    // Any other text gets its box, which shows that there has been time to draw them.
    await window.command('View: New Editor Group to the Right');
    await window.command('File: New Untitled Text File');
    await window.page.keyboard.insertText('•');
    await window.page.locator('.editor-group-container.active .unicode-highlight').waitFor();
    assert.equal(await window.page.locator('.unicode-highlight').count(), 1);
    await window.command('View: Revert and Close Editor');
    await window.command('View: Close All Editor Groups');
  });

  test('with broken rules, Kill… and Protect say so', async () => {
    fs.writeFileSync(rulesFile(editor.profile.env), '{ "protcet": [] }');
    for (const command of ['Kill…', 'Protect']) {
      await window.run(command);
      await window.toast('"protcet" is not a known setting').getByRole('button', { name: 'Open Rules' }).waitFor();
      await window.command('Notifications: Clear All Notifications');
    }
  });

  test('the rules file completes from its schema', async () => {
    fs.writeFileSync(rulesFile(editor.profile.env), '{\n\n}');
    await window.run('Open Rules');
    await window.page.locator('.editor-instance .view-line').nth(1).click();
    await until('a completion', async () => {
      await window.page.keyboard.press('Control+Space');
      const completion = window.page.locator('.suggest-widget').getByText('reapDetached');
      return completion.waitFor({ timeout: 3000 }).then(
        () => true,
        () => window.page.keyboard.press('Escape'),
      );
    });
  });
});
