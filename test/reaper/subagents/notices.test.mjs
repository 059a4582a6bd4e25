import { expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { claimNotice, listSubagents } from '../../../src/reaper/subagents/list';
import { rows } from '../../support/claude-home.mjs';
import { setUpSubagents } from '../../support/subagents.mjs';

const MINUTE = 60_000;
const ago = (minutes) => Date.now() - minutes * MINUTE;
/** $1 a request. */
const DOLLAR = { model: 'claude-haiku-4-5', usage: { input_tokens: 0, output_tokens: 200_000 } };

async function setUp(settings) {
  const rig = await setUpSubagents(settings);
  async function announced() {
    const { notices } = await listSubagents(rig.context);
    const claims = await Promise.all(notices.map((notice) => claimNotice(createContext(), notice)));
    return notices.filter((_, index) => claims[index]).map(({ message }) => message);
  }
  function start(name, at, more) {
    const subagent = rig.session.subagent(name, { requests: 0, ...more });
    subagent.append(rows.prompt('Review it', at));
    return subagent;
  }
  return { ...rig, announced, start };
}

test('two that spend five hours after their turn are told of once, though the session has moved on', async () => {
  const { session, announced, start } = await setUp();
  const [one, two] = ['security review', 'style review'].map((name) => start(name, ago(310)));
  session.endTurn(ago(300));
  session.endTurn(ago(2));
  session.startTurn();
  one.append(rows.assistant(DOLLAR), rows.assistant(DOLLAR));
  two.append(rows.assistant(DOLLAR));
  expect((await announced()).join().replace(/5h \d+m?s/, '5h')).toBe(
    '2 Claude Code subagents are still spending 5h after the work that they served ended: ' +
      '"security review" ($2.00, 400k tokens), "style review" ($1.00, 200k tokens). In all: $3.00, 600k tokens.',
  );
  expect(await announced()).toEqual([]);
});

test('the notice comes again only when the cost has at least doubled', async () => {
  const { session, announced, start } = await setUp();
  const worker = start('worker', ago(61));
  session.endTurn(ago(60));
  const toldAt = [];
  for (let dollars = 1; dollars <= 50; dollars++) {
    worker.append(rows.assistant(DOLLAR));
    if ((await announced()).length > 0) toldAt.push(dollars);
  }
  expect(toldAt).toEqual([1, 3, 11, 41]);
});

test('nothing is said of a fresh launch, a turn that goes on, one that is silent, or one that was given new work', async () => {
  const { session, announced, start } = await setUp();
  start('silent', ago(300)).append(rows.assistant({ at: ago(200) }));
  const reused = start('reused', ago(300));
  session.endTurn(ago(290));
  start('in a long turn', ago(60)).append(rows.assistant());
  reused.append({ ...rows.prompt('More work', ago(30)), origin: { kind: 'coordinator' } }, rows.assistant());
  expect(await announced()).toEqual([]);
  start('fresh', ago(1)).append(rows.assistant());
  session.endTurn();
  expect(await announced()).toEqual([]);
});

test('an orphan is told of while the main turn goes on, unless noticeAfter is longer or 0', async () => {
  const { announced, start, configure } = await setUp();
  const parent = start('parent', ago(30));
  start('child', ago(29), { parent }).append(rows.assistant());
  parent.finish(ago(20));
  for (const noticeAfter of [0, '1h']) {
    configure({ noticeAfter });
    expect(await announced()).toEqual([]);
  }
  configure({});
  expect(await announced()).toEqual([expect.stringMatching(/is still spending 20m.*"child"/)]);
});
