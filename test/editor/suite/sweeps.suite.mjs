import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../real-agents/rig/wait.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { rulesFile } from '../rig/profile.mjs';
import {
  extension,
  afterEach,
  describe,
  env,
  HTTP_SERVER,
  it,
  listed,
  rowOf,
  run,
  setSetting,
  treeView,
  untilEditorShows,
  useFixtures,
  vscode,
  workspace,
} from './host.mjs';

const TIMER_MS = 2000;

async function untilInHistory({ pid }, cause) {
  await run('showHistory');
  const pattern = new RegExp(`Ended by .*${cause},[^]*PID ${pid}\\b`);
  await until('the history', () =>
    extension.exports.history.getChildren().some(({ details }) => pattern.test(details)),
  );
}

describe('Sweeps and kills', () => {
  const fixtures = useFixtures();
  afterEach(() => setSetting('sweepIntervalMinutes', undefined));

  it('Preview Sweep ends nothing, and Sweep Now only what is abandoned', async () => {
    const abandoned = await fixtures.orphanedServer('notes-mcp');
    const listening = await fixtures.orphanedServer('tickets-mcp', HTTP_SERVER);
    const owned = await fixtures.claude(workspace).start('shop/import.js');
    await run('previewSweep');
    await untilEditorShows(/would end 1 zombie:\n• notes-mcp\n\nIt would leave 1 to review:\n• tickets-mcp/);
    assert.ok(isAlive(abandoned.pid));

    await run('sweep');
    assert.deepEqual(
      [abandoned, listening, owned].map(({ pid }) => isAlive(pid)),
      [false, true, true],
    );
    assert.equal(rowOf(abandoned), undefined);
    await untilInHistory(abandoned, 'a sweep that you started');
  });

  it('Kill ends its row and not the copy beside it', async () => {
    const [first, second] = [await fixtures.orphanedServer('notes-mcp'), await fixtures.orphanedServer('notes-mcp')];
    const row = await listed(first);
    // Rows that have just moved are killed only after a question.
    await vscode.commands.executeCommand('workbench.action.closeSidebar');
    await until('the view to hide', () => !treeView.visible);
    await run('kill', row);
    assert.deepEqual([isAlive(first.pid), isAlive(second.pid)], [false, true]);
  });

  it('Protect writes the shared rules, and a sweep then spares the program', async () => {
    const server = await fixtures.orphanedServer('notes-mcp');
    await run('protect', await listed(server));
    assert.deepEqual(JSON.parse(fs.readFileSync(rulesFile(env), 'utf8')).protect, [{ job: 'notes-mcp', in: env.HOME }]);
    assert.equal(rowOf(server).parent.label, 'Protected');
    await run('sweep');
    assert.ok(isAlive(server.pid));
  });

  it('the timer sweeps, but not while paused', async () => {
    await run('pauseSweeps');
    assert.match(treeView.message, /paused/);
    const server = await fixtures.orphanedServer('notes-mcp');
    await setSetting('sweepIntervalMinutes', TIMER_MS / 60_000);
    await sleep(2.5 * TIMER_MS);
    assert.ok(isAlive(server.pid));

    await run('resumeSweeps');
    await untilDead(server.pid);
    await run('refresh');
    await untilInHistory(server, 'timed sweep');
  });

  it('a workspace cannot turn sweeps on or off', async () => {
    const settings = {
      'orphanReaper.sweepIntervalMinutes': 0.01,
      'orphanReaper.sweepOnOpen': false,
      'editor.tabSize': 7,
    };
    const file = vscode.Uri.file(path.join(workspace, '.vscode', 'settings.json'));
    await vscode.workspace.fs.writeFile(file, Buffer.from(JSON.stringify(settings)));
    await until('the settings to load', () => vscode.workspace.getConfiguration('editor').get('tabSize') === 7);
    const { sweepIntervalMinutes, sweepOnOpen } = vscode.workspace.getConfiguration('orphanReaper');
    assert.deepEqual([sweepIntervalMinutes, sweepOnOpen], [15, true]);
  });
});
