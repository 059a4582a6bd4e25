// The installed hooks, fired by a stand-in for Claude Code. Wine has neither Git Bash nor PowerShell, so the launcher that
// the settings name is started through cmd.exe.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { createWorld, isAlive, withoutEchoedLabel } from './rig/world.mjs';

const AGENT = `
  process.on('message', ({ command, input, env }) => {
    const done = (error, stdout, stderr) => process.send({ code: error?.code ?? 0, stdout, stderr });
    require('child_process').exec(command, { env: { ...process.env, ...env } }, done).stdin.end(input);
  });`;

async function connect(t) {
  const world = createWorld(t);
  world.write('reaper/config.json', '{ "schedule": { "enabled": false } }');
  const settings = world.write('.claude/settings.json', '{}');
  const { code, stderr } = await world.reaper('hooks', 'install', 'claude');
  assert.equal(code, 0, stderr);
  const { hooks } = JSON.parse(fs.readFileSync(settings, 'utf8'));
  const script = world.write('npm/node_modules/@anthropic-ai/claude-code/cli.js', AGENT);

  async function startSession() {
    const agent = fork(script, { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
    t.after(() => agent.kill());
    const id = randomUUID();
    const env = { CLAUDECODE: '1', CLAUDE_PID: String(agent.pid), CLAUDE_CODE_SESSION_ID: id };

    async function fire(event, fields) {
      let printed = '';
      for (const hook of hooks[event].flatMap((group) => group.hooks)) {
        const command = hook.command.replace(/^& '(.*?)'/, '"$1"').replace(/; exit 0$/, '');
        const input = JSON.stringify({ session_id: id, cwd: world.folder, hook_event_name: event, ...fields });
        agent.send({ command, input, env });
        const [{ code, stdout, stderr }] = await once(agent, 'message');
        assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
        printed += withoutEchoedLabel(stdout);
      }
      return printed;
    }

    const greeting = JSON.parse(await fire('SessionStart', { source: 'startup' })).systemMessage;
    const job = await world.strand({ script: world.write('shop/job.js'), env });
    await fire('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'node job.js &' }, tool_response: {} });
    return { greeting, job, fire, die: () => (agent.kill(), once(agent, 'exit')) };
  }
  return { world, startSession };
}

test("a session's start reaps what a crashed one left, and spares a live one's and a clean exit's", async (t) => {
  const { world, startSession } = await connect(t);
  const [crashed, exited, live] = [await startSession(), await startSession(), await startSession()];
  await exited.fire('SessionEnd', { reason: 'prompt_input_exit' });
  await Promise.all([exited.die(), crashed.die()]);

  const { greeting } = await startSession();
  const alive = [crashed, exited, live].map(({ job }) => isAlive(job.pid));
  assert.deepEqual(alive, [false, true, true], greeting);
  assert.match(greeting, /job\.js/);
  const { findings } = await world.reaperJson('scan');
  const verdicts = findings.map(({ verdict, processes }) => [verdict, processes[0].pid]);
  assert.deepEqual(verdicts, [['review', exited.job.pid]]);
  assert.match(findings[0].reasons.join(), /The command was: node job\.js &/);
});
