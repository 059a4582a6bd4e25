// Codex's installed hooks, exactly as its settings spell them, fired through cmd.exe by a stand-in.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createWorld, until } from './rig/world.mjs';

const AGENT = `
  process.on('message', ({ command, input }) => {
    const done = (error, stdout, stderr) => process.send({ code: error?.code ?? 0, stdout, stderr });
    require('child_process').exec(command, done).stdin.end(input);
  });`;

test("Codex's hooks run from a path with a space, record in the background and mark the end", async (t) => {
  const world = createWorld(t);
  process.env.ORPHAN_REAPER_HOME = path.join(world.folder, 'my reaper');
  assert.equal((await world.reaper('hooks', 'install', 'codex')).code, 0);
  const { hooks } = JSON.parse(fs.readFileSync(path.join(world.folder, '.codex', 'hooks.json'), 'utf8'));
  const script = world.write('npm/node_modules/@openai/codex/bin/codex.js', AGENT);
  const agent = fork(script, ['exec'], { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  t.after(() => agent.kill());
  async function fire(event, fields) {
    agent.send({ command: hooks[event][0].hooks[0].command, input: JSON.stringify({ session_id: 's', ...fields }) });
    const [{ code, stdout, stderr }] = await once(agent, 'message');
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    return stdout;
  }
  const sessions = path.join(process.env.ORPHAN_REAPER_HOME, 'sessions');
  const find = (extension) => fs.readdirSync(sessions).find((name) => name.endsWith(extension));

  assert.match(await fire('SessionStart'), /all clear/);
  assert.ok(find('.open'));
  await world.strand({ script: world.write('shop/job.js'), env: { CODEX_THREAD_ID: 's' } });
  await fire('PostToolUse', { tool_input: { command: 'start the job' } });
  await until('the record', () =>
    fs.readFileSync(path.join(sessions, find('.json')), 'utf8').includes('start the job'),
  );
  await fire('SessionEnd', { session_id: 'another' });
  assert.ok(find('.ended'));

  fs.renameSync(path.join(sessions, '..', 'runtime'), path.join(world.folder, 'moved'));
  assert.equal(await fire('SessionStart'), '');
});
