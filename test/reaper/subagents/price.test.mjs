import { expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { listSubagents } from '../../../src/reaper/subagents/list';
import { rows } from '../../support/claude-home.mjs';
import { setUpSubagents } from '../../support/subagents.mjs';

/** Of the rows' usual request, at $1, $5, $1.25 and $0.10 for a million tokens. */
const HAIKU = (100 * 1 + 50 * 5 + 20 * 1.25 + 1000 * 0.1) / 1e6;
const model = 'claude-haiku-4-5-20251001';
const about = (usd) => expect.closeTo(usd, 9);

test('a subagent has a cost of its own, with its subtree and since it was orphaned', async () => {
  const { session, table } = await setUpSubagents();
  const at = Date.now() - 60_000;
  const parent = session.subagent('parent', { at, model });
  const child = session.subagent('child', { parent, requests: 3, at, model });
  parent.finish(at + 1);
  for (let n = 0; n < 200; n++) child.append(rows.assistant({ model }));
  expect(await table()).toMatchObject({
    parent: { model, costUsd: about(2 * HAIKU), subtreeCostUsd: about(205 * HAIKU) },
    child: { costUsd: about(203 * HAIKU), costSinceOrphanedUsd: about(200 * HAIKU) },
  });
});

test("each request has its own model's rates, for the size of its own prompt", async () => {
  const { session, table } = await setUpSubagents();
  const sonnet = (usage) => rows.assistant({ model: 'claude-sonnet-4-5', usage });
  const worker = session.subagent('worker', { model });
  // Past 200k tokens a prompt costs double, which many smaller ones together must not.
  for (let n = 0; n < 100; n++) worker.append(sonnet({ input_tokens: 199_999 }));
  worker.append(sonnet({ input_tokens: 200_001 }));
  worker.append(sonnet({ cache_creation_input_tokens: 3000, cache_creation: { ephemeral_1h_input_tokens: 1000 } }));
  worker.append({ ...rows.assistant({ model: '<synthetic>', usage: { input_tokens: 0 } }), isApiErrorMessage: true });
  const usd = HAIKU + (100 * 199_999 * 3 + 200_001 * 6 + 2000 * 3.75 + 1000 * 6) / 1e6;
  expect((await table()).worker).toMatchObject({ model: 'claude-sonnet-4-5', costUsd: about(usd) });
});

test('an unknown model has no price, nor has a sum with it, until the config gives one', async () => {
  const { context, session, table, configure } = await setUpSubagents({ costBudget: 1 });
  const parent = session.subagent('parent', { model });
  session.subagent('child', { parent, model: 'constructor' });
  expect(await table()).toMatchObject({
    parent: { costUsd: about(HAIKU), subtreeCostUsd: null },
    child: { costUsd: null },
  });
  expect((await listSubagents(context)).warnings).toEqual([
    expect.stringMatching(/costBudget does not limit .* constructor/),
  ]);

  const rates = { input: 10, output: 20, cacheRead: 1 };
  configure({ costBudget: 1, prices: { [model]: rates } });
  for (const from of [context, createContext()]) {
    expect((await table(from)).parent.costUsd).toEqual(about((120 * 10 + 50 * 20 + 1000) / 1e6));
  }
});

test.each(['claude-opus-5-6', 'gpt-6-sol', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'])(
  '%s has a price',
  async (name) => {
    const { session, table } = await setUpSubagents();
    session.subagent('worker', { model: name });
    expect((await table()).worker.costUsd).toBeGreaterThan(0);
  },
);
