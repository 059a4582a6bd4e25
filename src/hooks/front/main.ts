// hook.js AGENT ACTION. An agent waits for it, so it holds only what needs no process list, and loads
// hook-main.js for the rest. A hook exits with 0 whatever happens: agents take other codes as an error, and 2 as a veto.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { HOOKED_AGENTS } from '../../agents';
import { requireCompiled } from '../../files/compiled';
import { mentionsKill } from '../../reaper/guard/signs';
import { resolvePaths } from '../../store/paths';
import { isGateOpen } from '../../store/subagents-gate';
import { BORROWED_ACTIONS, callerOf } from '../caller';
import { parseInput, readEvent, readInput } from '../input';
import type * as Main from '../main';
import { endById } from '../marks';
import { isIdle } from '../subagents/moments';

const [agentId = '', action = '', ...args] = process.argv.slice(2);
const paths = resolvePaths();

let loaded: typeof Main | undefined;
const main = () =>
  (loaded ??= requireCompiled(
    path.join(__dirname, 'hook-main.js'),
    action === 'start' || action === 'guard' ? action : 'other',
    require,
  ) as typeof Main);

async function runHook(): Promise<void> {
  if (action === 'sweep') return main().sweepForParent();
  const bytes = readInput();
  if (action === 'record-later') {
    recordLater(bytes);
    return;
  }
  const named = HOOKED_AGENTS.find(({ id }) => id === agentId);
  if (!named) throw new Error(`"${agentId}" is not an agent`);
  const fields = parseInput(bytes);
  const agent = callerOf(named, fields);
  // Such a host may take a tool hook's silence for a refusal.
  if (agent !== named && !BORROWED_ACTIONS.includes(action)) {
    print({});
    return;
  }
  if (action === 'subagents-gated' && !isGateOpen(paths)) return;
  const input = readEvent(fields, agent.hooks, named.id);
  if (action === 'record' && input.isOtherTool) return;
  if (action === 'end' && endById(paths, agent.id, input)) return;
  if (isIdle(paths, agent, action, fields)) return;
  const isHarmless = action === 'guard' && !mentionsKill(input.command ?? '');
  const output = isHarmless ? undefined : await main().dispatch(agent.id, action, input, Number(args[0]));
  if (output) print(output);
  else passSilently();
}

function print(output: object): void {
  const lines = [output].flat().map((line) => `${JSON.stringify(line)}\n`);
  // As with the input, setting up the stream would take longer than writing.
  fs.writeFileSync(1, lines.join(''));
}

function passSilently(): void {
  if (action === 'guard' && HOOKED_AGENTS.find(({ id }) => id === agentId)?.hooks.guard?.needsReply) print({});
}

function recordLater(bytes: Buffer): void {
  const child = spawn(process.execPath, [__filename, agentId, 'record', String(process.ppid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.on('error', fail).unref();
  child.stdin.on('error', fail).end(bytes);
}

function fail(error: unknown): void {
  main().logFailure(paths, `${agentId} ${action}`, error);
}

if (['check', 'kill', 'stop'].includes(action)) void main().runCheck(action, args);
else {
  runHook().catch((error: unknown) => {
    fail(error);
    passSilently();
  });
}
