import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { countRow } from '../../../../src/agents/claude/subagents/rows';
import { tokensOf } from '../../../../src/agents/spending';
import { readTranscripts } from '../../../../src/agents/transcripts/reading';
import { emptyTally, progressOf, tallySchema } from '../../../../src/agents/transcripts/tally';
import { rows, toLines, USAGE } from '../../../support/claude-home.mjs';

function write(content) {
  const file = path.join(os.homedir(), `${randomUUID()}.jsonl`);
  fs.writeFileSync(file, content);
  return file;
}

const describe = (file) => ({ file, inode: fs.statSync(file).ino, size: fs.statSync(file).size });
async function read(tally, files, options) {
  const { state, ...rest } = await readTranscripts(tally, [files].flat().map(describe), countRow, options);
  return { tally: state, ...rest };
}
const usageOf = (tally) => Object.values(progressOf(tally, true).tokens).slice(0, 4);
const tallyOf = async (content) => (await read(undefined, write(content))).tally;
const requests = (n) => [100 * n, 50 * n, 20 * n, 1000 * n];
const timed = (n, from = 0) => Array.from({ length: n }, (_, index) => rows.assistant({ at: 1000 + from + index }));

test('a message counts once, at its highest, also with other rows between its blocks', async () => {
  const early = rows.assistant({ id: 'one', usage: { ...USAGE, output_tokens: 1 } });
  const late = rows.assistant({ id: 'one' });
  expect(usageOf(await tallyOf(toLines(early, rows.result(), rows.assistant(), late, early)))).toEqual(requests(2));
});

test('the tally is the same wherever the writes are torn, and after a trip through JSON', async () => {
  const items = timed(80).flatMap((row) => [row, row, rows.result({}, 'é😀', 5000)]);
  const bytes = Buffer.from(toLines(...items));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 8 }), async (cuts) => {
      const file = write('');
      let tally;
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        fs.appendFileSync(file, bytes.subarray(fs.statSync(file).size, cut));
        tally = JSON.parse(JSON.stringify((await read(tally, file)).tally));
      }
      expect(usageOf(tally)).toEqual(requests(80));
    }),
    { seed: 2, numRuns: 40 },
  );
});

test('only new bytes are read, and a last row without its newline counts once', async () => {
  const file = write(JSON.stringify(rows.assistant()));
  const { tally } = await read(undefined, file);
  expect(usageOf(tally)).toEqual(requests(1));
  expect((await read(tally, file)).bytesRead).toBe(0);
  fs.appendFileSync(file, '\n');
  await read(tally, file);
  const more = toLines(rows.assistant());
  fs.appendFileSync(file, more);
  expect(await read(tally, file)).toMatchObject({ bytesRead: more.length });
  expect(usageOf(tally)).toEqual(requests(2));
});

test('a BOM, CRLF, unknown rows and lines that are not JSON change nothing', async () => {
  const unknown = { type: 'api-request-blob', message: { id: 'other', usage: USAGE } };
  const text = `\ufeff${toLines(rows.assistant(), unknown, null, [1])}{"type":"assi\n\0\0\n\n${toLines(rows.assistant())}`;
  expect(usageOf(await tallyOf(text.replaceAll('\n', '\r\n')))).toEqual(requests(2));
});

test('rows of many megabytes are still counted', async () => {
  const text = 'é"\\'.repeat(1_000_000);
  const huge = rows.assistant({ content: [{ type: 'tool_use', input: { text, list: Array(300_000).fill(1) } }] });
  const lines = toLines(huge, rows.result({ stdout: text, backgroundTaskId: 'b1' }, text), rows.assistant());
  const file = write(lines.slice(0, 700_000));
  const { tally } = await read(undefined, file);
  expect(usageOf(tally)).toEqual(requests(0));
  fs.writeFileSync(file, lines);
  expect((await read(tally, file)).tally).toMatchObject({ tasks: ['b1'] });
  expect(usageOf(tally)).toEqual(requests(2));
});

test('a file that was cut short is read afresh', async () => {
  const file = write(toLines(...timed(5)));
  const { tally } = await read(undefined, file);
  fs.writeFileSync(file, toLines(...timed(2)));
  expect(usageOf((await read(tally, file)).tally)).toEqual(requests(2));
});

test('a later file that repeats an earlier one adds only what is new, in whichever order they are found', async () => {
  const old = timed(200);
  const files = [write(toLines(...old)), write(toLines(...old, ...timed(3, 200)))];
  expect(usageOf((await read(undefined, files)).tally)).toEqual(requests(203));
  expect(usageOf((await read((await read(undefined, files[1])).tally, files)).tally)).toEqual(requests(203));
});

test('past the deadline a reading makes progress and stops, and the tally stays small', async () => {
  const file = write(toLines(...timed(6000)));
  let reading = await read(undefined, file, { deadline: 0 });
  expect(reading.isComplete).toBe(false);
  while (!reading.isComplete) reading = await read(reading.tally, file, { deadline: 0 });
  expect(usageOf(reading.tally)).toEqual(requests(6000));
  expect(JSON.stringify(reading.tally).length).toBeLessThan(10_000);
});

test('the tokens since a moment are exact, however far back it moves', async () => {
  const file = write(toLines(...timed(300)));
  let tally;
  for (const [splitAt, since] of [
    [1289, 10],
    [1099, 200],
    [1099, 200],
    [1298, 1],
  ]) {
    ({ tally } = await read(tally, file, { splitAt }));
    expect(tokensOf(progressOf(tally, true).spendingSinceSplit).total).toBe(since * 1170);
  }
});

const answer = rows.assistant({ stop: 'end_turn' });
const call = rows.assistant();
test.each([
  ['a tool call', [call], 'working'],
  ['an answer', [call, answer], 'answered'],
  ['words without a stop reason', [rows.assistant({ stop: null })], 'spoke'],
  ['an API error', [{ ...call, isApiErrorMessage: true }], 'answered'],
  ['being woken', [answer, rows.prompt()], 'working'],
  ['TaskStop', [call, rows.prompt([{ type: 'text', text: '[Request interrupted by user for tool use]' }])], 'halted'],
  ['output that quotes an interruption', [call, rows.result({}, '[Request interrupted by user]')], 'working'],
  ['a halt amid parallel calls', [call, rows.halt(), call, rows.result()], 'halted'],
  ['a halt that was ignored', [call, rows.halt(), rows.assistant()], 'working'],
])('the phase after %s', async (_, items, phase) => {
  expect((await tallyOf(toLines(...items))).phase).toBe(phase);
});

test('a task belongs to a subagent by a field of the result, never by its text', async () => {
  const items = [
    rows.result({ backgroundTaskId: 'bmine' }),
    rows.result({ isAsync: true, agentId: 'achild' }),
    rows.result({ stdout: '"backgroundTaskId":"bother"' }, 'Command running in background with ID: bother.'),
    rows.result({ backgroundTaskId: '../x' }),
  ];
  expect((await tallyOf(toLines(...items))).tasks).toEqual(['bmine', 'achild']);
});

test('rows with fields of any type leave a valid tally', () => {
  const any = (...likely) => fc.oneof(fc.jsonValue({ maxDepth: 2 }), ...likely);
  const record = (model) => any(fc.record(model, { requiredKeys: [] }));
  const row = fc.record({
    type: fc.constantFrom('user', 'assistant', 'attachment'),
    timestamp: any(fc.constant('2026-01-01T00:00:00Z')),
    cwd: any(),
    attachment: any(),
    toolUseResult: record({ backgroundTaskId: any(), isAsync: any(), agentId: any() }),
    message: record({ id: any(fc.constant('m')), content: any(), usage: record({ input_tokens: any(fc.integer()) }) }),
  });
  fc.assert(
    fc.property(fc.array(row), (items) => {
      const tally = emptyTally();
      for (const item of items) countRow(tally, item);
      expect(v.is(tallySchema, JSON.parse(JSON.stringify(tally)))).toBe(true);
      expect(usageOf(tally).every((n) => Number.isInteger(n) && n >= 0)).toBe(true);
    }),
    { seed: 3, numRuns: 300 },
  );
});
