// A FIFO in place of a file would block whoever opens it, so each command runs as a process with a time limit.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, createWorld } from '../support/world.mjs';

const HOOK = path.join(path.dirname(CLI), 'hook.js');
const onLinux = test.runIf(process.platform === 'linux');

function worldWithFifos(...files) {
  const world = createWorld(onTestFinished);
  for (const file of files) fs.rmSync(world.write(file, ''));
  execFileSync('mkfifo', files, { cwd: world.home });
  function run(args, cli) {
    const { child, done } = world.spawnReaper(args, { cli, timeout: 40_000, killSignal: 'SIGKILL' });
    child.stdin.end(cli && '{"session_id":"s"}');
    return done;
  }
  return { world, run };
}

onLinux.each([
  ['reaper/config.json', ['scan']],
  ['.claude/settings.json', ['hooks', 'install', 'claude']],
])('a FIFO at %s is refused by name, and stays', async (file, args) => {
  const { world, run } = worldWithFifos(file);
  const { code, stderr } = await run(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${file} is not a regular file`)]);
  expect(fs.statSync(path.join(world.home, file)).isFIFO()).toBe(true);
});

onLinux('FIFOs among the stored files hang no command and no hook', async () => {
  const stored = ['history.jsonl', 'hooks.log', 'subagents/checked', 'runtime/runtime.json', 'runtime/orphan-reaper'];
  const sessions = ['json', 'open'].map((ending) => `sessions/claude-9-9-wall.${ending}`);
  const { world, run } = worldWithFifos(...[...stored, ...sessions].map((name) => `reaper/${name}`), '.claude.json');
  await world.strand(world.server());
  for (const args of [['sweep', '--min-age', '0'], ['history'], ['hooks', 'install', 'claude'], ['doctor']]) {
    expect((await run(args)).signal, args.join(' ')).toBe(null);
  }
  for (const action of ['start', 'end', 'dance']) expect((await run(['claude', action], HOOK)).code, action).toBe(0);
});
