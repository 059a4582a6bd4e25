// dist/hook.js AGENT ACTION. An agent waits for it, so it holds only what needs no process list, and loads
// hook-main.js for the rest. A hook exits with 0 whatever happens: agents take other codes as an error, and 2 as a veto.
import type * as ChildProcess from 'node:child_process';
import { resolvePaths } from '../store/paths';
import { isGateOpen } from '../store/subagents-gate';
import { isIdle } from './idle';
import { parseInput, readInput } from './input';
import type * as Main from './main';
import { endById } from './marks';

/* eslint-disable @typescript-eslint/no-require-imports -- loaded only when needed */
const main = () => require('./hook-main.js') as typeof Main;
const childProcess = () => require('node:child_process') as typeof ChildProcess;
/* eslint-enable @typescript-eslint/no-require-imports */

const [agent = '', action = '', ...args] = process.argv.slice(2);
const paths = resolvePaths();

async function runHook(): Promise<void> {
  const bytes = readInput();
  if (action === 'record-later') {
    recordLater(bytes);
    return;
  }
  if (action === 'subagents-gated' && !isGateOpen(paths)) return;
  const input = parseInput(bytes);
  if (action === 'end' && endById(paths, agent, input)) return;
  if (isIdle(paths, action, input)) return;
  const output = await main().dispatch(agent, action, input, Number(args[0]));
  if (output) {
    process.stdout.on('error', action === 'sweep' ? () => undefined : fail).write(`${JSON.stringify(output)}\n`);
  }
}

function recordLater(bytes: Buffer): void {
  const child = childProcess().spawn(process.execPath, [__filename, agent, 'record', String(process.ppid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.on('error', fail).unref();
  child.stdin.on('error', fail).end(bytes);
}

function fail(error: unknown): void {
  main().logFailure(paths, `${agent} ${action}`, error);
}

if (['check', 'kill', 'stop'].includes(action)) void main().runCheck(action, args);
else runHook().catch(fail);
