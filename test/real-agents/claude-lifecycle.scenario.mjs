import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { bash, hang, say } from './rig/api.mjs';
import { greetingsOf, setUpClaude } from './rig/claude.mjs';
import { program } from './rig/install.mjs';
import {
  assertFates,
  assertNoHookFailed,
  crash,
  findJob,
  readRecords,
  recorded,
  verdictOn,
  writeProject,
} from './rig/leftovers.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

async function connected(t, scripts) {
  const world = await createWorld(t, scripts);
  writeProject(world);
  const claude = setUpClaude(world);
  await world.reaper('hooks', 'install', 'claude');
  return { world, claude };
}

const starts = (name, input) => [bash(`python3 job.py ${name}${input ? '' : ' &'}`, input), say(`${name} runs`)];

test('/clear ends nothing, and a crash after it reaps what came before and after', async (t) => {
  const { world, claude } = await connected(t, { before: starts('before'), after: starts('after') });
  const terminal = await claude.open();
  await terminal.enter('[[before]]');
  await terminal.sees(/before runs/);
  await terminal.enter('/clear');
  await terminal.sees(/SessionStart:clear says: Orphan Reaper: all clear/);
  await terminal.enter('[[after]]');
  await terminal.sees(/after runs/);
  const jobs = [await findJob(world, 'before'), await findJob(world, 'after')];
  assert.deepEqual(await greetingsOf(claude), ['Orphan Reaper: all clear.']);
  assertFates({ alive: jobs });

  await crash(world, terminal.pid);
  await greetingsOf(claude);
  assertFates({ dead: jobs });
  assertNoHookFailed(world);
});

test("a resumed session that crashes takes only its own jobs, though it has the earlier run's id", async (t) => {
  const { world, claude } = await connected(t, { early: starts('early'), late: [starts('late')[0], hang] });
  await claude.print('[[early]]').done;
  const early = await findJob(world, 'early');
  const resumed = claude.print('[[late]]', '--continue');
  const late = await findJob(world, 'late');
  await recorded(world, late);
  const [one, two] = readRecords(world);
  assert.ok(one.ids.some((id) => two.ids.includes(id)));

  await crash(world, resumed.pid);
  await greetingsOf(claude);
  assertFates({ dead: [late], alive: [early] });
  assert.equal(await verdictOn(world, early), 'review/crashed');
});

test('a conversation that is resumed after a crash takes back its job', async (t) => {
  const { world, claude } = await connected(t, { work: [starts('work')[0], hang] });
  const session = claude.print('[[work]]');
  const job = await findJob(world, 'work');
  await recorded(world, job);
  await crash(world, session.pid);
  await greetingsOf(claude, '--continue');
  assertFates({ alive: [job] });
  assert.equal(await verdictOn(world, job), 'review/ended');
});

test('a nested agent is a session of its own', async (t) => {
  const nest = (name) => bash(`'${program('claude')}' -p "[[$(echo ${name})]]"`, { run_in_background: true });
  const { world, claude } = await connected(t, {
    outer: [starts('outer')[0], nest('brief'), nest('inner'), hang],
    brief: starts('brief'),
    inner: [starts('inner')[0], hang],
  });
  const outerAgent = claude.print('[[outer]]');
  const [outer, brief, inner] = await Promise.all(['outer', 'brief', 'inner'].map((name) => findJob(world, name)));
  await recorded(world, inner);
  await until(
    'the brief agent to exit',
    () => !world.processes().some(({ command }) => command.endsWith('-p [[brief]]')),
  );
  assert.deepEqual((await world.reaperJson('sweep')).results, []);

  await crash(world, (await world.find(/^\S+claude -p \[\[inner\]\]$/)).pid);
  await greetingsOf(claude);
  assertFates({ dead: [inner], alive: [outer, brief] });
  // The nested agent's clean exit was not taken for the outer one's.
  await crash(world, outerAgent.pid);
  await greetingsOf(claude);
  assertFates({ dead: [outer] });
});

test('a job that was moved to the background is no orphan, and the daemon is not touched', async (t) => {
  const { world, claude } = await connected(t, { moved: starts('moved', { run_in_background: true }) });
  const terminal = await claude.open();
  await terminal.enter('[[moved]]');
  await terminal.sees(/moved runs/);
  const job = await findJob(world, 'moved');
  await terminal.enter('/exit');
  await terminal.sees(/Move to background and exit/);
  terminal.press('Down');
  await terminal.sees(/❯ 2\. Move to background/);
  terminal.press('Enter');
  await terminal.exited();
  await until("the background session's start hook", () => readRecords(world).length === 2);

  const daemons = world.processes().filter(({ command }) => /daemon run|bg-pty-host|bg-spare/.test(command));
  assert.ok(daemons.length >= 3);
  assert.deepEqual((await world.reaperJson('sweep', '--min-age', '0')).results, []);
  assert.deepEqual((await world.reaperJson('scan')).findings, []);
  assertFates({ alive: [job, ...daemons] });
  assertNoHookFailed(world);
});

test('neither a closed terminal nor an exit after the hooks were removed is a crash', async (t) => {
  const { world, claude } = await connected(t, { closed: starts('closed'), removed: starts('removed') });
  const jobs = [];
  for (const name of ['closed', 'removed']) {
    const terminal = await claude.open();
    await terminal.enter(`[[${name}]]`);
    await terminal.sees(new RegExp(`${name} runs`));
    jobs.push(await findJob(world, name));
    await recorded(world, jobs.at(-1));
    if (name === 'closed') terminal.close();
    else await world.reaper('hooks', 'uninstall', 'claude').then(() => terminal.enter('/exit'));
    await until('Claude Code to exit', () => !world.processes().some(({ pid }) => pid === terminal.pid));
  }
  assert.deepEqual((await world.reaperJson('sweep')).results, []);
  assertFates({ alive: jobs });
});

test('an exit after the person switched all hooks off is no crash', async (t) => {
  const { world, claude } = await connected(t, { off: starts('off') });
  const terminal = await claude.open();
  await terminal.enter('[[off]]');
  await terminal.sees(/off runs/);
  const job = await findJob(world, 'off');
  const file = path.join(world.home, '.claude', 'settings.json');
  const hasOpenMark = () =>
    fs.readdirSync(path.join(world.home, 'reaper', 'sessions')).some((name) => name.endsWith('.open'));
  assert.ok(hasOpenMark());
  world.write(file, { ...JSON.parse(fs.readFileSync(file, 'utf8')), disableAllHooks: true });
  await until('the mark to go', () => !hasOpenMark());
  await terminal.enter('/exit');
  await terminal.exited();
  assert.equal(await verdictOn(world, job), 'review/unknown');
});
