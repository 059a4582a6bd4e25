import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { rulesFile, writeRules } from '../rig/profile.mjs';
import {
  describe,
  env,
  extension,
  HTTP_SERVER,
  it,
  listed,
  rowOf,
  rows,
  run,
  tooltipOf,
  treeView,
  untilEditorShows,
  untilRow,
  useFixtures,
  vscode,
  workspace,
} from './host.mjs';

describe('The view', () => {
  const fixtures = useFixtures();

  it('has every command of the manifest behind it', async () => {
    const registered = new Set(await vscode.commands.getCommands());
    const missing = extension.packageJSON.contributes.commands.filter(({ command }) => !registered.has(command));
    assert.deepEqual(missing, []);
  });

  it('shows an orphan by name, with its figures and its evidence', async () => {
    const server = await fixtures.orphanedServer('notes-mcp', HTTP_SERVER);
    const row = await listed(server);
    assert.equal(row.label, 'notes-mcp');
    assert.equal(row.parent.label, 'No known session');
    assert.match(row.description, new RegExp(`^:${server.port} · [\\d.]+ MB · to review · PID ${server.pid}$`));
    assert.match(await tooltipOf(row), /^notes-mcp\nTo review.*\n• .+/);
  });

  it('explains a row and copies its details, without its secrets', async () => {
    const server = await fixtures.orphanedServer('notes-mcp', { args: ['--api-key', 'hunter2hunter2'] });
    const row = await listed(server);
    await run('explain', row);
    await untilEditorShows(new RegExp(`Zombie[^]*PID ${server.pid}`));
    await run('copyDetails', row);
    const copied = await vscode.env.clipboard.readText();
    assert.match(copied, /Command: .*notes-mcp --api-key/);
    assert.doesNotMatch(copied + vscode.window.activeTextEditor.document.getText(), /hunter2/);
  });

  it("moves a session's processes to its orphans when it crashes, unasked", async () => {
    const elsewhere = fixtures.claude(path.join(env.HOME, 'blog'));
    await elsewhere.start('blog/serve.js', { megabytes: 60 });
    const claude = fixtures.claude(workspace);
    const job = await claude.start('shop/import.js');
    const owned = await listed(job);
    assert.match(owned.parent.description, /^\d+ MB · Claude Code$/);
    assert.equal(owned.icon.codicon, 'circle-small-filled');
    const sessions = rows().filter(({ parent, description }) => !parent && description.endsWith('Claude Code'));
    assert.deepEqual(
      sessions.map(({ label }) => label),
      ['blog', 'shop'],
    );

    await claude.crash();
    const orphan = await untilRow(
      'the crash',
      () => /crashed · Claude Code · 1 zombie/.test(rowOf(job)?.parent.description) && rowOf(job),
    );
    assert.equal(orphan.id, owned.id);
    assert.ok(isAlive(job.pid));
  });

  it('shows a failed scan as an error that names the line, and kills nothing meanwhile', async () => {
    const server = await fixtures.orphanedServer('notes-mcp');
    fs.writeFileSync(rulesFile(env), '{\n  "minAge": "0s",\n  "protcet": []\n}');
    await run('sweep');
    assert.deepEqual(
      rows().map(({ label }) => label),
      ['Scan failed'],
    );
    assert.match(treeView.message, /line 3: "protcet"/);
    assert.ok(isAlive(server.pid));

    writeRules(env);
    await run('sweep');
    await untilDead(server.pid);
    assert.doesNotMatch(treeView.message ?? '', /protcet/);
  });
});
