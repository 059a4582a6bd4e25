import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { readTranscript } from '../../../src/reaper/subagents/list';
import { rows, writeSession } from '../../support/claude-home.mjs';
import { setUpSubagents } from '../../support/subagents.mjs';

afterEach(() => vi.restoreAllMocks());

const say = (text) =>
  rows.assistant({
    content: [
      { type: 'thinking', thinking: 'hm' },
      { type: 'text', text },
    ],
  });

test('it has the task, then messages, commands and shortened results, and ends with the task and the state', async () => {
  const { context, session } = await setUpSubagents();
  const worker = session.subagent('worker', { requests: 0 });
  const read = rows.assistant({
    content: [{ type: 'tool_use', name: 'Read', input: { file_path: '/a.js', limit: 5 } }],
  });
  const numbers = Array.from({ length: 50 }, (_, n) => n).join('\n');
  worker.append(
    rows.prompt('Fix the tests\nin src'),
    say('On it'),
    rows.call('seq 0 49'),
    rows.result({}, numbers),
    read,
  );
  const text = await readTranscript(context, worker.id);
  expect(text.replace(/\d\d:\d\d:\d\d /g, '').split('\n')).toEqual([
    `worker: Claude Code subagent ${worker.id}`,
    ...['', 'Task', '    Fix the tests', '    in src', '', 'Says', '    On it', '', 'Calls Bash', '    seq 0 49'],
    ...['Result', '    0', '    1', '    2', '    3', '    4', '    5', '    …'],
    ...['', 'Calls Read', '    file_path: /a.js', '    limit: 5'],
    ...['', '─'.repeat(40), 'Task: Fix the tests in src', 'running · 3.5k tokens'],
  ]);
});

test('secrets and control characters are in neither the transcript nor what it is doing now', async () => {
  const { context, session, table } = await setUpSubagents();
  const worker = session.subagent('worker', { requests: 0 });
  worker.append(
    rows.prompt('Log in with password: hunter2'),
    rows.result({}, '\u001b[31m-----BEGIN RSA PRIVATE KEY-----\nhunter2AAAA\nhunter2BBBB\n-----END\u0007'),
    rows.assistant({
      content: [{ type: 'tool_use', name: 'mcp', input: { apiKey: 'hunter2', headers: { token: 'hunter2' } } }],
    }),
    rows.call('API_TOKEN=hunter2 ./deploy\n\u202eevil'),
  );
  const text = await readTranscript(context, worker.id);
  expect(['hunter2', '\u001b', '\u0007', '\u202e'].filter((part) => text.includes(part))).toEqual([]);
  expect((await table()).worker.activity).toBe('Bash: API_TOKEN=[redacted] ./deploy \\u202eevil');
  worker.append(rows.result());
  expect((await table()).worker.activity).toMatch(/^Waits for the model, after Bash: API_TOKEN/);
  worker.finish();
  expect((await table()).worker.activity).toBeUndefined();
});

test('a long one is read only at its ends, and nothing of it is stored', async () => {
  const { context, session, table } = await setUpSubagents();
  const worker = session.subagent('worker');
  for (let n = 0; n < 3000; n++) worker.append(rows.call(`step ${n}`), rows.result({}, 'canary '.repeat(1000)));
  await table();
  const reads = vi.spyOn(fs, 'readSync');
  const text = await readTranscript(context, worker.id);
  expect(reads.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(fs.statSync(worker.file).size / 5);
  expect(text).toMatch(/Do the job\n\nEarlier steps are left out[^]* step 2900\n[^]* step 2999\n/);
  const stored = fs
    .readdirSync(context.paths.state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  expect(stored.length).toBeGreaterThan(0);
  for (const { parentPath, name } of stored) {
    expect(fs.readFileSync(`${parentPath}/${name}`, 'utf8')).not.toMatch(/canary|step/);
  }
});

test('it spans /clear', async () => {
  const { context, claudeHome, agent, session } = await setUpSubagents();
  const before = session.subagent('worker', { requests: 0 });
  before.append(rows.prompt('The task', Date.now() - 2000), rows.call('before', { at: Date.now() - 1000 }));
  writeSession(claudeHome, { pid: agent.pid })
    .subagent('worker', { id: before.id, requests: 0 })
    .append(rows.call('after'));
  expect(await readTranscript(context, before.id)).toMatch(/Task\n +The task\n[^]*before\n[^]*after\n/);
});
