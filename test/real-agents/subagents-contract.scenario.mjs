import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hang, say } from './rig/api.mjs';
import { gate, until } from './rig/wait.mjs';
import { after, background, launch, launchAndWait, MODEL, occurrences, runaway, setUp } from './subagents-rig.mjs';

const NESTED = { main: [launchAndWait('top')], top: [launchAndWait('middle')], middle: [launchAndWait('leaf')] };

test('the contract is in the first request at each depth, and the config replaces it', async (t) => {
  const { world, claude, requestsOf } = await setUp(t, NESTED);
  assert.equal(await claude.print('[[main]]').done, 0);
  world.write('reaper/config.json', { subagents: { contract: 'Leave the campsite clean.' } });
  assert.equal(await claude.print('[[main]]').done, 0);

  for (const name of ['top', 'middle', 'leaf']) {
    const [builtIn, replaced] = requestsOf(name).filter(({ turn }) => turn === 0);
    assert.equal(occurrences(builtIn.text, 'Lifecycle contract'), 1, name);
    assert.ok(replaced.text.includes('Leave the campsite clean.') && !replaced.text.includes('Lifecycle contract'));
  }
  assert.ok(requestsOf('main').every(({ text }) => !text.includes('Lifecycle contract')));
});

test('a parent is reminded once of its own work, which goes on, and an ordinary launch gets no notice', async (t) => {
  const release = gate();
  const scripts = {
    main: [[launch('parent'), launch('sibling'), background('sleep 7100')]],
    parent: [[launch('child'), background('sleep 7101')]],
    child: [after(release, say('the result'))],
    sibling: [background('sleep 7102'), hang],
    again: [say('second turn over')],
    last: [say('third turn over')],
  };
  const { world, claude, table, requestsOf, isRunning } = await setUp(t, scripts);
  const terminal = await claude.open();
  await terminal.enter('[[main]]');

  const { text } = await world.api.reached('parent', 2);
  const { child, sibling } = await table(({ child, sibling }) => child?.orphaned && sibling);
  const [reminder] = /Lifecycle reminder.*?passed on/.exec(text);
  assert.ok(reminder.includes(`subagent ${child.id}`) && !reminder.includes(sibling.id), reminder);
  assert.equal(occurrences(reminder, '- shell '), 1, reminder);
  assert.equal(requestsOf('parent').length, 3);

  // Woken by its child, the parent returns a third time with its shell still running.
  release.open();
  await world.api.reached('parent', 3);
  await table(({ parent, child }) => parent.state === 'finished' && child.state === 'finished');
  await terminal.enter('[[again]]');
  await terminal.sees(/second turn over/);
  await terminal.enter('[[last]]');
  await terminal.sees(/third turn over/);
  assert.equal(occurrences(await terminal.screen(), 'still spending'), 0, await terminal.screen());
  assert.equal(requestsOf('parent').length, 4);
  assert.ok(isRunning(/^sleep 7101/));
});

test('the person is told, at a later turn, of a subagent that still spends', async (t) => {
  const scripts = { main: [launch('runaway'), say('launched')], runaway, again: [say('second turn over')] };
  const { claude, table } = await setUp(t, scripts, { subagents: { noticeAfter: '3s' } });
  const terminal = await claude.open('--model', MODEL);
  await terminal.enter('[[main]]');
  await table((_, notices) => notices.some(({ kind }) => kind === 'turn-end'));
  await terminal.enter('[[again]]');
  await terminal.sees(
    /1 Claude Code subagent is still spending .* after the work that it served ended: "runaway" \(<?\$0/,
  );
});

test('a sudden fan-out gets one warning, and no launch is refused', async (t) => {
  const names = ['one', 'two', 'three', 'four'];
  const scripts = { main: [names.map((name) => launch(name)), say('all launched')] };
  const { claude, table, requestsOf } = await setUp(t, scripts, { subagents: { fanOutWarning: 3 } });
  const terminal = await claude.open();
  await terminal.enter('[[main]]');
  await terminal.sees(/all launched/);
  await table((rows, notices) => names.every((name) => rows[name]) && notices.some(({ kind }) => kind === 'fan-out'));
  await until('every launch', () => names.every((name) => requestsOf(name).length > 0));
  assert.equal(occurrences(await terminal.screen(), 'within a minute'), 1, await terminal.screen());
  assert.equal(occurrences(requestsOf('main')[1].text, 'within a minute'), 1);
});
