// How the command line's time and memory grow with what it reads.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { rows, toLines, writeSession } from '../support/claude-home.mjs';
import { CLI, idle } from '../support/world.mjs';
import { alternate, wallTime } from './measures.mjs';

const PEAK = 'data:text/javascript,process.on("exit",()=>process._rawDebug(process.resourceUsage().maxRSS))';

const timeOf = (world, ...args) => wallTime(world, [process.execPath, CLI, ...args]);

/** Milliseconds, and the peak resident size in bytes. `reset` removes what a run would save the next one. */
async function costOf(world, args, reset = () => {}) {
  const { ms } = await alternate(7, [() => (reset(), { ms: timeOf(world, ...args) })]);
  reset();
  const script = '"$@" 2>&1 >/dev/null';
  const peak = execFileSync('sh', ['-c', script, 'sh', process.execPath, '--import', PEAK, CLI, ...args], {
    env: world.env,
  });
  return { ms, bytes: Number(peak) * 1024 };
}

/** Each is an agent with a server below it. */
async function addSessions(world, count) {
  const agent = world.write('bin/claude', idle(`require('node:child_process').spawn('sleep', ['3600']);`));
  for (let left = count; left > 0; left -= 1) {
    const { pid } = await world.start([process.execPath, agent]);
    writeSession(path.join(world.home, '.claude'), { pid });
  }
}

export async function measureSessions(world) {
  await addSessions(world, 2);
  const small = await costOf(world, ['sessions']);
  await addSessions(world, 18);
  const both = await alternate(7, [
    () => ({ sessions: timeOf(world, 'sessions') }),
    () => ({ scan: timeOf(world, 'scan') }),
  ]);
  return { ...both, small, large: await costOf(world, ['sessions']) };
}

export async function measureHistory(world) {
  const entry = (pid) => ({
    format: 1,
    kind: 'process',
    at: new Date(pid * 1000).toISOString(),
    trigger: 'timer',
    pid,
    name: 'notes-mcp',
    command: `notes-mcp ${pid}`,
    reasons: ['It is an MCP server'],
    outcome: 'killed',
  });
  const withEntries = (length) => {
    world.write('reaper/history.jsonl', toLines(...Array.from({ length }, (_, index) => entry(index + 2))));
    return costOf(world, ['history']);
  };
  return { small: await withEntries(1000), large: await withEntries(10_000) };
}

export async function measureTranscript(world) {
  const { pid } = await world.start([process.execPath, world.write('bin/claude')]);
  const subagent = writeSession(path.join(world.home, '.claude'), { pid }).subagent('long');
  const growTo = (bytes) => {
    while (fs.statSync(subagent.file).size < bytes) {
      subagent.append(rows.assistant(), rows.result({}, 'x'.repeat(10_000)));
    }
    return costOf(world, ['subagents'], () => fs.rmSync(world.state, { recursive: true, force: true }));
  };
  return { small: await growTo(10e6), large: await growTo(100e6) };
}
