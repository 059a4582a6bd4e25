import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { agentOf } from '../../src/agents';
import { handleSubagentEvent } from '../../src/hooks/subagents';
import { createContext } from '../../src/reaper/context';
import { end } from '../../src/reaper/kill/flow';
import { stopOf } from '../../src/reaper/kill/results';
import { listSubagents } from '../../src/reaper/subagents/list';
import { writeSession } from './claude-home.mjs';

/** Stands in for an agent process. `shell` starts a child as Claude Code starts a background shell. */
const AGENT = `
  const { spawn } = require('node:child_process');
  process.on('disconnect', () => process.exit());
  process.on('message', ({ output, env, line }) => {
    const stdio = ['pipe', require('node:fs').openSync(output, 'w'), 'ignore'];
    const script = 'process.stdin.resume().on("end", () => process.exit())';
    const [file, ...args] = line ? ['bash', '-c', line] : [process.execPath, '-e', script];
    process.send(spawn(file, args, { stdio, env: { ...process.env, ...env } }).pid);
  });
  process.send(0);`;

/** A scratch Claude Code folder and state folder, with one live session. */
export async function setUpSubagents(settings) {
  const home = fs.mkdtempSync(path.join(os.homedir(), 'case-'));
  const claudeHome = path.join(home, 'claude');
  Object.assign(process.env, { CLAUDE_CONFIG_DIR: claudeHome, ORPHAN_REAPER_HOME: path.join(home, 'reaper') });
  const context = createContext();
  const configure = (subagents) => {
    fs.mkdirSync(path.dirname(context.paths.config), { recursive: true });
    fs.writeFileSync(context.paths.config, JSON.stringify({ subagents }));
  };
  if (settings) configure(settings);
  const agent = await startAgent();
  const session = writeSession(claudeHome, { pid: agent.pid });

  return {
    context,
    claudeHome,
    agent,
    session,
    configure,
    /** The rows by description. */
    table: async (from = context) =>
      Object.fromEntries((await listSubagents(from)).subagents.map((row) => [row.description, row])),
    hook: (event, input, { gated = event.endsWith('ToolUse'), from = session } = {}) =>
      handleSubagentEvent(context, agentOf('claude'), gated ? 'subagents-gated' : 'subagents', {
        hook_event_name: event,
        session_id: from.id,
        transcript_path: from.transcript,
        ...input,
      }),
    /** Gives the PID. */
    async shell(taskId, line, more) {
      const output = path.join(home, 'claude-0', 'project', session.id, 'tasks', `${taskId}.output`);
      fs.mkdirSync(path.dirname(output), { recursive: true });
      agent.send({
        output,
        line,
        env: { ...more, CLAUDECODE: '1', CLAUDE_PID: `${agent.pid}`, CLAUDE_CODE_SESSION_ID: session.id },
      });
      return (await once(agent, 'message'))[0];
    },
  };
}

export async function startAgent() {
  const agent = spawn(process.execPath, ['-e', AGENT], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  onTestFinished(() => void agent.kill());
  await once(agent, 'message');
  return agent;
}

export async function crash(agent) {
  agent.kill('SIGKILL');
  await once(agent, 'exit');
}

export const stopSubagent = async (context, id, reach) =>
  stopOf(await end(context, [{ kind: 'subagent', id }], { reach }));
