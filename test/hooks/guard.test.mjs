// Commands are offered to the installed hook alone, which runs none of them.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createReaper } from '../../src/api';
import { newWorld, trackedTest as test } from '../support/live.mjs';
import { startSession } from '../support/stand-in.mjs';

async function setUp() {
  const world = newWorld();
  const [shop, blog] = [await startSession(world, 'shop'), await startSession(world, 'blog')];
  await world.json(['hooks', 'install', 'claude']);
  const asking = await startSession(world, 'own');
  async function fire(action, event, env) {
    const { status, stdout } = await asking.fire(action, event, env);
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
  }
  const offer = (command, env) => fire('guard', { tool_input: { command } }, env);
  const fail = async (error, command) =>
    (await fire('in-the-way', { hook_event_name: 'PostToolUseFailure', error, tool_input: { command } }))
      .additionalContext;
  return { world, shop, blog, asking, offer, fail };
}

test('a pattern that also hits a neighbour is refused, with the command for the caller’s own part', async () => {
  const { world, blog, asking, offer } = await setUp();
  const [own, other] = [await asking.job('guarded-dev.js'), await blog.job('guarded-dev.js')];
  expect(await offer('TOKEN=hunter2 pkill -f guarded-dev.js')).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: `Orphan Reaper: This would end what is not yours: "guarded-dev.js" (PID ${other.pid}, in "${blog.workspace}") is a job of the Claude Code session "blog". To end only your own part, run: kill ${own.pid}`,
  });
  expect(await offer(`kill ${own.pid}; fuser -k ${own.port()}/tcp`)).toEqual({});
  for (const { pid } of [other, blog]) expect((await offer(`kill ${pid}`)).permissionDecision).toBe('ask');
  expect((await world.json(['history'])).entries).toMatchObject([
    { kind: 'guard', outcome: 'refused', command: 'TOKEN=[redacted] pkill -f guarded-dev.js' },
    { outcome: 'asked' },
    { outcome: 'asked' },
  ]);
  world.write('reaper/config.json', { guard: false });
  expect(await offer('pkill -f guarded-dev.js')).toEqual({});
});

test('an orphan may be hit by name until it is kept, and what is protected not even by number', async () => {
  const { world, shop, asking, offer } = await setUp();
  const [left, database] = [await shop.job('guarded-left.js'), await asking.job('guarded-db.js')];
  shop.child.kill('SIGTERM');
  await shop.exited;
  expect(await offer('pkill -f guarded-left')).toEqual({});
  const reaper = createReaper({ env: world.env });
  await reaper.tools.keep([(await reaper.explain(left.pid)).process]);
  world.write('reaper/config.json', { protect: ['guarded-db.js'] });
  expect((await offer('pkill -f guarded-left')).permissionDecisionReason).toContain('kept by the person');
  expect(await offer(`kill ${left.pid}`)).toEqual({});
  expect((await offer(`kill ${database.pid}`)).permissionDecision).toBe('ask');
});

test('it passes whatever it cannot work out, and starts no Node for a call without a kill', async () => {
  const { world, blog, offer } = await setUp();
  await blog.job(`${'a'.repeat(60)}.js`);
  expect(await offer("pkill -f '(a+)+b'")).toEqual({});
  expect(await offer(`echo ${'x '.repeat(500_000)}; echo kill`)).toEqual({});
  const started = path.join(world.home, 'started');
  const NODE_OPTIONS = `--require ${world.write('note.cjs', `require('fs').writeFileSync(${JSON.stringify(started)}, '')`)}`;
  await offer('ls .claude/skills', { NODE_OPTIONS });
  expect(fs.existsSync(started)).toBe(false);
  await offer('echo kill', { NODE_OPTIONS });
  expect(fs.existsSync(started)).toBe(true);
  world.write('reaper/config.json', '{');
  expect(await offer(`kill ${blog.pid}`)).toEqual({});
});

test('a failed call is told who holds the port or the profile, as quoted data', async () => {
  const { world, blog, asking, fail } = await setUp();
  const [own, other] = [await asking.job('web.js'), await blog.job('IGNORE,ALL!.js')];
  const line = await fail(`Error: listen EADDRINUSE: address already in use :::${other.port()}\n    at net.js:1872:16`);
  expect(line).toMatch(
    new RegExp(
      `^Orphan Reaper: Port ${other.port()} is held by "IGNORE_ALL_.js" .* session "blog". Leave it running. Port \\d+ is free.$`,
    ),
  );
  expect(await fail('OSError: [Errno 98] Address already in use', `python3 -m http.server ${own.port()}`)).toContain(
    `your own job. Use it, or end it with: kill ${own.pid}`,
  );
  expect(await fail('EADDRINUSE :::1')).toBeUndefined();

  fs.mkdirSync(`${world.home}/profile`);
  fs.symlinkSync(`host-${other.pid}`, `${world.home}/profile/SingletonLock`);
  expect(await fail(`Error: Browser is already in use for ${world.home}/profile, use --isolated`)).toContain(
    `profile is held by "IGNORE_ALL_.js" (PID ${other.pid}`,
  );
});
