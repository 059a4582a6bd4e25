// Freeing what live sessions and daemons hold: parking, runaways, containers, tmux and Clear Folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { writeSession } from '../../support/claude-home.mjs';
import { startDockerd } from '../../support/dockerd.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { writeRules } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

describe('freeing memory and folders', { skip: process.platform !== 'linux' && 'the fixtures need Linux' }, () => {
  let editor, window, fixtures;
  useSharedWindow((shared) => ({ editor, window, fixtures } = shared));
  const inHome = (...parts) => path.join(editor.profile.env.HOME, ...parts);

  /** Idle for two hours, with a stored conversation. */
  function idleSession(name) {
    const claude = fixtures.claude(inHome(name), { name, idleMs: 7_200_000 });
    const file = inHome('.claude', 'sessions', `${claude.pid}.json`);
    const stated = fs.readFileSync(file);
    writeSession(inHome('.claude'), { pid: claude.pid, workspace: claude.workspace, id: claude.sessionId });
    fs.writeFileSync(file, stated);
    return claude;
  }

  test('Park Session asks and frees it, and Resume types its command into a terminal', async () => {
    const [login, other] = [idleSession('fix-login'), idleSession('other')];
    const server = await login.startInShell('fix-login/vite', { port: 0 });
    await window.listed(server);
    await window.fromMenu('fix-login', 'Park Session');
    assert.match(await window.dialog.innerText(), /Park the session "fix-login"[^]*vite[^]*not sent is lost/);
    await window.press('Park Session');
    await untilDead(login.pid, server.pid);
    assert.ok(isAlive(other.pid));

    await window.row(/fix-login.*parked/i).waitFor();
    await window.fromMenu(/fix-login.*parked/i, 'Resume');
    await window.terminal(new RegExp(login.sessionId.slice(-6).split('').join('\\s*'))).waitFor();
    await window.toast('had these jobs, which were not started').waitFor();
    await window.command('Terminal: Kill All Terminals');
  });

  test('when memory is short, one notice offers to park what is idle', async () => {
    const idle = idleSession('sleepy');
    writeRules(editor.profile.env, { runaway: { after: '1s', lowMemoryPercent: 100 } });
    await window.listed('sleepy');
    await window.toast('of memory is left').waitFor();
    await window.toast('of memory is left').getByRole('button', { name: 'Park…' }).click();
    await window.press('Park Session');
    await untilDead(idle.pid);
  });

  test('Clear Folder… parks its session, and stops its tmux session and Compose project', async (t) => {
    const [tree, neighbour] = [idleSession('tree'), idleSession('tree-2')];
    const { env } = editor.profile;
    const tmux = [
      '-S',
      inHome(`claude-swarm-${tree.pid}`),
      '-f',
      '/dev/null',
      'new-session',
      '-dP',
      '-F',
      '#{pane_pid}',
    ];
    const pane = Number(execFileSync('tmux', [...tmux, '-s', 'web', 'sleep 300'], { env, cwd: tree.workspace }));
    const engine = { home: env.HOME, env: {} };
    const dockerd = await startDockerd(engine, (end) => t.after(end));
    const meta = inHome('.docker/contexts/meta', createHash('sha256').update('own').digest('hex'));
    fs.mkdirSync(meta, { recursive: true });
    fs.writeFileSync(inHome('.docker/config.json'), '{"currentContext": "own"}');
    fs.writeFileSync(
      path.join(meta, 'meta.json'),
      JSON.stringify({ Endpoints: { docker: { Host: engine.env.DOCKER_HOST } } }),
    );
    const labels = { 'com.docker.compose.project': 'stack', 'com.docker.compose.project.working_dir': tree.workspace };
    const [database, lost] = [
      dockerd.run('stack-db-1', { labels, port: 45432 }),
      dockerd.run('lost', { flags: 'i', rm: true }),
    ];
    await window.listed(/^web/, /^stack.*:45432/, /^lost/);

    await window.fromMenu(/^lost/, 'Kill');
    assert.match(await window.dialog.innerText(), /Stop the container "lost"[^]*started with --rm/);
    await window.press('Stop Container');
    await until('it has stopped', () => !lost.isRunning());

    await window.run('Clear Folder…');
    await window.option(/^tree(?!-)/).click();
    assert.match(await window.dialog.innerText(), /No file is deleted[^]*stack[^]*web[^]*tree/);
    await window.press('Clear Folder');
    await untilDead(tree.pid, pane);
    await until('the project has stopped', () => !database.isRunning());
    assert.ok(isAlive(neighbour.pid));
  });

  test('Run Self-Test shows a result that passes', async () => {
    await window.run('Run Self-Test');
    await window.page.locator('.editor-instance', { hasText: /self-test\spassed/ }).waitFor();
    await window.command('View: Close All Editors');
  });
});
