// What a hurried person's clicks must not harm.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { writeRules } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

async function connect(t, { port }) {
  const client = net.connect(port, '127.0.0.1').on('error', () => {});
  t.after(() => client.destroy());
  await once(client, 'connect');
}

describe('hurried clicks', { skip: process.platform === 'win32' && 'the fixtures use bash' }, () => {
  let editor, window, fixtures, rules;
  useSharedWindow((shared) => ({ editor, window, fixtures, rules } = shared), {
    settings: { 'files.autoSave': 'off' },
  });

  test('a double-click on the trash icon kills one row', async () => {
    const first = await fixtures.orphanedServer('a-mcp', { megabytes: 20 });
    const second = await fixtures.orphanedServer('b-mcp');
    await window.listed(first, second);
    await window.reopenView();
    const { x, y, width, height } = await until('the trash icon', async () => {
      await window.row(first).hover();
      return window.row(first).getByRole('button', { name: 'Kill', includeHidden: true }).boundingBox();
    });
    await window.page.mouse.click(x + width / 2, y + height / 2);
    await window.row(first).waitFor({ state: 'detached' });
    await window.page.mouse.move(x + width / 2 + 1, y + height / 2);
    await window.page.mouse.click(x + width / 2, y + height / 2);
    // A second click that comes quickly is dropped, and a slower one is asked about.
    await window.dialog.waitFor({ timeout: 3000 }).then(
      () => window.press('Cancel'),
      () => {},
    );
    await window.listed(second);
    assert.deepEqual(
      [first, second].map(({ pid }) => isAlive(pid)),
      [false, true],
    );
  });

  test('a row that slides under a resting pointer is asked about', async () => {
    const aimedAt = await fixtures.orphanedServer('a-mcp');
    await window.listed(aimedAt);
    await window.reopenView();
    const click = await window.restOn(aimedAt, 'Kill');
    const larger = await fixtures.orphanedServer('b-mcp', { megabytes: 100 });
    await window.row(larger).getByRole('button', { name: 'Kill' }).waitFor();
    await click();
    await window.dialog.getByText(`b-mcp (PID ${larger.pid})`).waitFor();
    await window.press('Cancel');
    assert.ok(isAlive(aimedAt.pid) && isAlive(larger.pid));
  });

  test('a row that has gained a client is asked about, and so is one that gains it during the question', async (t) => {
    const [early, late] = [
      await fixtures.orphanedServer('a-mcp', { port: 0 }),
      await fixtures.orphanedServer('b-mcp', { port: 0 }),
    ];
    await window.listed(early, late);
    await connect(t, early);
    await window.clickInline(early, 'Kill', window.dialog);
    assert.match(await window.dialog.innerText(), /It has 1 connected client/);
    await window.press('Cancel');

    await window.run('Kill…');
    await window.page.locator('.quick-input-header').getByRole('checkbox').click();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    assert.match(await window.dialog.innerText(), /leave alone:\s+• a-mcp .*1 connected client\.\s+Zombies:\s+• b-mcp/);
    await connect(t, late);
    await window.press('Kill');
    await window.dialog.getByText('This has changed').waitFor();
    await window.press('Cancel');
    assert.ok(isAlive(early.pid) && isAlive(late.pid));
  });

  test("the question on a live agent's row counts all that is below it", async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const jobs = [await claude.start('a.js'), await claude.start('b.js'), await claude.start('c.js')];
    process.kill(claude.pid, 'SIGSTOP');
    await window.listed(claude);
    await window.clickInline(claude, 'Kill', window.dialog);
    assert.match(await window.dialog.innerText(), /Kill 4 processes/);
    await window.press('Kill');
    await untilDead(claude.pid, ...jobs.map(({ pid }) => pid));
  });

  test('a young orphan says when a sweep ends it', async () => {
    writeRules(editor.profile.env, { minAge: '5m' });
    const server = await fixtures.orphanedServer('notes-mcp');
    await window.listed(server);
    assert.match(await window.row(server).innerText(), /zombie at \d/);
    assert.doesNotMatch(await (await window.tooltip(server, /Zombie: the first sweep after \d/)).innerText(), /alone/);
  });

  test('a supervised child names who would restart it, and offers the root', async () => {
    const child = await fixtures.supervised('vite');
    await window.run('Refresh');
    await window.unfold('nodemon');
    await window.clickInline(child, 'Kill', window.dialog);
    assert.match(await window.dialog.innerText(), /nodemon \(PID \d+\) may start vite again/);
    assert.doesNotMatch(await window.dialog.innerText(), /has exited/);
    await window.press('Kill from nodemon Down…');
    await window.dialog.getByText(/Kill 2 processes/).waitFor();
    await window.press('Kill');
    await untilDead(child.pid);
  });

  test('Protect takes every selected row', async () => {
    const servers = [];
    for (const name of ['a-mcp', 'b-mcp', 'c-mcp']) servers.push(await fixtures.orphanedServer(name));
    await window.listed(...servers);
    await window.select(...servers);
    await window.clickInline(servers[1], 'Protect', window.toast('Protected'));
    assert.deepEqual(
      rules()
        .protect.map(({ job }) => job)
        .sort(),
      ['a-mcp', 'b-mcp', 'c-mcp'],
    );
    await window.run('Sweep Now');
    await window.toast('Nothing to sweep up').waitFor();
  });

  test("Protect on a live session's job names the script, not its shell or its namesake", async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const [shop, blog] = [await claude.startInShell('shop/index.js'), await claude.startInShell('blog/index.js')];
    await window.listed(shop);
    await window.clickInline(shop, 'Protect', window.toast('Protected'));
    await window.toast(/Protected ".*\/shop\/index\.js"\. Running now, and never touched: index\.js\./).waitFor();
    await claude.crash();
    await window.run('Sweep Now');
    await untilDead(blog.pid);
    assert.ok(isAlive(shop.pid));
  });

  test('Always Reap names one project, and says when it will have no effect', async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const [shop, blog] = [
      await claude.start('shop/index.js', { cwd: true }),
      await claude.start('blog/index.js', { cwd: true }),
    ];
    await claude.exit();
    const http = await fixtures.orphanedServer('tickets-mcp', { args: ['--port', '0'], port: 0 });
    await window.listed(shop, blog, http);
    await window.fromMenu(shop, 'Always Reap This Program');
    assert.match(await window.dialog.innerText(), /shop\/index\.js"\?[^]*It matches 1 running process:/);
    await window.press('Always Reap');
    await window.toast('Sweeps now end').waitFor();

    await window.fromMenu(http, 'Always Reap This Program');
    assert.match(await window.dialog.innerText(), /Not ended: It was started as an HTTP server/);
    await window.press('Always Reap');
    await window.toast('but sweeps still spare tickets-mcp').waitFor();
    await window.run('Sweep Now');
    await untilDead(shop.pid);
    assert.ok(isAlive(blog.pid) && isAlive(http.pid));
  });

  test("Always Reap on a shared launcher names one project's job, and every project only when that is chosen", async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const start = (project, script) => claude.start('node_modules/.bin/nodemon', { project, args: [script] });
    const [shop, worker, blog] = [
      await start('shop', 'api.js'),
      await start('shop', 'worker.js'),
      await start('blog', 'api.js'),
    ];
    await claude.exit();
    await window.listed('3 × nodemon');
    await window.unfold('3 × nodemon');
    await window.fromMenu(shop, 'Always Reap This Program');
    assert.match(await window.dialog.innerText(), /"nodemon api\.js in .*\/shop"\?[^]*It matches 1 running process:/);
    await window.press('Always Reap');
    await window.toast('Sweeps now end').waitFor();
    await window.run('Sweep Now');
    await untilDead(shop.pid);
    await window.row(shop).waitFor({ state: 'detached' });
    assert.ok(isAlive(worker.pid) && isAlive(blog.pid));

    await window.fromMenu(blog, 'Always Reap This Program');
    await window.press('In Every Project…');
    await window.press('Always Reap in Every Project');
    await window.toast('"nodemon api.js in every project"').waitFor();
    await window.run('Sweep Now');
    await untilDead(blog.pid);
    assert.ok(isAlive(worker.pid));
  });

  test('a protection outlasts the saving of earlier edits to the rules', async () => {
    const server = await fixtures.orphanedServer('notes-mcp');
    await window.run('Open Rules');
    await window.page.locator('.editor-instance .view-line').first().click();
    await window.page.keyboard.press('End');
    await window.page.keyboard.insertText('"grace": "9s",');
    await window.listed(server);
    await window.clickInline(server, 'Protect', window.toast('Protected'));
    await window.page.locator('.editor-instance').getByText('notes-mcp').waitFor();
    await window.command('File: Save');
    await window.toast('Failed to save').getByRole('button', { name: 'Overwrite' }).click();
    await until('the save', () => rules().grace === '9s');
    assert.deepEqual(rules().protect, [{ job: 'notes-mcp', in: editor.profile.env.HOME }]);
  });
});
