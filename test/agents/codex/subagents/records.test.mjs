import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createContext } from '../../../../src/reaper/context';
import { listSubagents, readTranscript } from '../../../../src/reaper/subagents/list';
import { toLines } from '../../../support/claude-home.mjs';
import { setUpSubagents } from '../../../support/subagents.mjs';

const START = Date.now() - 60_000;
const idAt = (ms) => `${(START + ms).toString(16).padStart(12, '0').replace(/^.{8}/, '$&-')}-7000-8000-000000000000`;
const row = (ms, type, payload) => ({ timestamp: new Date(START + ms).toISOString(), type, payload });
const event = (ms, type, more) => row(ms, 'event_msg', { type, ...more });
const message = (ms, role, text) => row(ms, 'response_item', { type: 'message', role, content: [{ text }] });
const counted = (ms, total_tokens, input_tokens) =>
  event(ms, 'token_count', { info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens } } });

async function setUp() {
  const { claudeHome } = await setUpSubagents();
  const home = path.join(claudeHome, '..', 'codex');
  const day = new Date(START);
  const parts = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => `${part}`.padStart(2, '0'));
  const folder = path.join(home, 'sessions', ...parts);
  fs.mkdirSync(folder, { recursive: true });
  return {
    context: createContext({ ...process.env, CODEX_HOME: home }),
    fork(ms, parent, ...rows) {
      const source = { subagent: { thread_spawn: { parent_thread_id: parent, agent_nickname: `n${ms}` } } };
      const head = row(ms, 'session_meta', { id: idAt(ms), forked_from_id: parent, source });
      fs.writeFileSync(path.join(folder, `rollout-T-${idAt(ms)}.jsonl`), toLines(head, ...rows));
      return idAt(ms);
    },
  };
}

test("in the files of release 0.139, neither a parent's replayed counts nor a repeated one is counted", async () => {
  const { context, fork } = await setUp();
  const replay = (ms) => [
    event(ms, 'task_started', { turn_id: idAt(1) }),
    message(ms, 'user', 'Inherited'),
    counted(ms, 7000, 7000),
  ];
  const own = (ms) => [
    event(ms + 5, 'task_started', { turn_id: idAt(ms + 5) }),
    message(ms + 5, 'user', '<environment_context>'),
    message(ms + 6, 'user', 'The task'),
    ...[counted(ms + 7, 7000, 7000), counted(ms + 8, 7010, 10), counted(ms + 9, 7010, 10), counted(ms + 10, 7040, 30)],
  ];
  const top = fork(100, idAt(0), ...replay(100), ...own(100), event(150, 'task_complete'));
  const leaf = fork(200, top, ...replay(200), ...own(200));
  expect((await listSubagents(context)).subagents).toMatchObject([
    { id: top, parentId: null, state: 'finished', tokens: { total: 40 }, sessionIds: [idAt(0)] },
    { id: leaf, parentId: top, state: 'dead', tokens: { total: 40 }, sessionIds: [idAt(0)] },
  ]);
  expect(await readTranscript(context, leaf)).toMatch(/\nTask\n +The task\n\n─/);
});

test('an encrypted task is said to be so', async () => {
  const { context, fork } = await setUp();
  const content = [{ text: 'Message Type: NEW_TASK\nPayload:\n' }, { encrypted_content: 'gAAAA'.repeat(40) }];
  const id = fork(
    100,
    idAt(0),
    event(101, 'task_started', { turn_id: idAt(101) }),
    row(102, 'response_item', { type: 'agent_message', content }),
  );
  expect(await readTranscript(context, id)).toContain('Task\n    (Codex keeps this text encrypted)\n');
});
