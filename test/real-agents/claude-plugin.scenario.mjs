import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { bash, hang, say } from './rig/api.mjs';
import { greetingsOf, setUpClaude } from './rig/claude.mjs';
import { program, root } from './rig/install.mjs';
import { assertFates, assertNoHookFailed, crash, findJob, recorded, writeProject } from './rig/leftovers.mjs';
import { createWorld } from './rig/world.mjs';

/** The model's part in /check, for a person who chooses the first of two jobs. */
function killChosen({ body }) {
  const prompt = body.messages
    .flatMap(({ content }) => content)
    .map((block) => block.text ?? block)
    .join('\n');
  const [, id] = /^\[(\S+)\].*\n(?: .*\n)*? .*job\.py chosen/m.exec(prompt);
  return bash(/`(.*) kill ID\.\.\.`/.exec(prompt)[1].concat(` kill ${id}`));
}

async function createScene(t) {
  const world = await createWorld(t, {
    leak: [bash('python3 job.py leak &'), hang],
    leave: [bash('python3 job.py chosen & python3 job.py spared &')],
    choose: [killChosen, say('it is gone')],
  });
  writeProject(world);
  return { world, claude: setUpClaude(world) };
}

/** From a copy outside the checkout, in a path with a space. */
async function installPlugin(world) {
  const marketplace = path.join(world.home, 'market place');
  fs.cpSync(path.join(root, 'dist', 'plugin'), marketplace, { recursive: true });
  const plugin = (...args) => world.run(program('claude'), ['plugin', ...args]);
  await plugin('validate', '--strict', marketplace);
  await plugin('validate', '--strict', path.join(marketplace, 'orphan-reaper'));
  await plugin('marketplace', 'add', marketplace);
  await plugin('install', 'orphan-reaper@orphan-reaper');
}

async function assertReapsCrash(world, claude) {
  const session = claude.print('[[leak]]');
  const job = await findJob(world, 'leak');
  await recorded(world, job);
  await crash(world, session.pid);
  const greetings = await greetingsOf(claude);
  assertFates({ dead: [job] });
  assert.equal(greetings.length, 1);
  assert.match(greetings[0], /ended .*job\.py/);
}

async function assertChecks(world, claude) {
  await claude.print('[[leave]]').done;
  const [chosen, spared] = [await findJob(world, 'chosen'), await findJob(world, 'spared')];
  // With no standing permission for Bash, the listing must run unasked and the kill must ask.
  const file = path.join(world.home, '.claude', 'settings.json');
  world.write(file, { ...JSON.parse(fs.readFileSync(file, 'utf8')), permissions: { defaultMode: 'default' } });
  const terminal = await claude.open();
  await terminal.enter('/check [[choose]]');
  const { text } = await world.api.reached('choose');
  assert.match(text, new RegExp(`PID ${spared.pid}\\b`));
  assert.match(text, /which has ended/);
  await terminal.sees(/Do you want to proceed/);
  assertFates({ alive: [chosen, spared] });
  await terminal.pressEnterUntil(() => !terminal.screen().includes('Do you want to proceed'));
  await terminal.sees(/it is gone/);
  assertFates({ dead: [chosen], alive: [spared] });
  assertNoHookFailed(world);
}

test('the plugin validates, installs, reaps a crash and has /check', async (t) => {
  const { world, claude } = await createScene(t);
  await installPlugin(world);
  assert.match(await world.reaper('hooks', 'status', 'claude'), /through the plugin/);
  await assertReapsCrash(world, claude);
  await assertChecks(world, claude);
});

test('installed hooks do the same with neither node nor claude on PATH', async (t) => {
  const { world, claude } = await createScene(t);
  await world.reaper('hooks', 'install', 'claude');
  const bin = path.join(world.home, 'bin');
  fs.mkdirSync(bin);
  for (const name of ['bash', 'env', 'sh', 'tmux', 'python3']) fs.symlinkSync(`/usr/bin/${name}`, path.join(bin, name));
  world.env.PATH = bin;
  await assertReapsCrash(world, claude);
  await assertChecks(world, claude);
});

test('the plugin and installed hooks together speak once', async (t) => {
  const { world, claude } = await createScene(t);
  await installPlugin(world);
  await world.reaper('hooks', 'install', 'claude');
  await assertReapsCrash(world, claude);
  assertNoHookFailed(world);
});
