import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../src/agents';
import { agentOf } from '../../src/agents';
import { MAX_INPUT_BYTES, parseInput, readEvent } from '../../src/hooks/input';
import { lastFailure, logFailure, MAX_LOG_BYTES } from '../../src/hooks/log';
import { createScene } from './fake-agent.mjs';

describe.each(process.platform === 'win32' ? ['node'] : ['node', 'sh'])('through %s', (via) => {
  test.each([
    ['start', '', /not JSON/],
    ['record', '{"prompt": "my secret', /^The input is not JSON$/],
    ['end', 'null', /not JSON/],
    ['subagents', '{"session_id": "../../x"}', /no valid session id/],
    ['dance', '{"session_id": "s"}', /"dance" is not a hook/],
  ])('%s with %j is logged, and exits with 0 in silence', async (action, input, message) => {
    const scene = await createScene(via);
    expect(await scene.startAgent('claude').raw([action], input)).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(scene.failures()).toEqual([expect.stringMatching(message)]);
  });

  test('input past the limit is refused', async () => {
    const scene = await createScene(via);
    const result = await scene.startAgent('claude').hook('subagents', { text: 'x'.repeat(MAX_INPUT_BYTES) });
    expect(result).toMatchObject({ code: 0, stdout: '' });
    expect(scene.failures()).toEqual(['The input is larger than the limit of 16 MB']);
  });
});

test('a state folder that cannot be made does not break the agent', async () => {
  const scene = await createScene();
  fs.writeFileSync(scene.paths.state, '');
  const agent = scene.startAgent('claude');
  for (const action of ['start', 'record', 'subagents-gated', 'end']) expect((await agent.hook(action)).code).toBe(0);
});

test('an invalid config is named to the person, and the session is still tracked', async () => {
  const scene = await createScene();
  fs.mkdirSync(scene.paths.state);
  fs.writeFileSync(scene.paths.config, '{\n"protekt": []}');
  const agent = scene.startAgent('claude');
  expect(await agent.start()).toMatch(/could not sweep: .*line 2.*protekt/);
  expect(agent.marks()).toEqual(['open']);
});

test('the log is bounded, and holds no secret', async () => {
  const { paths } = await createScene();
  for (let n = 0; n < 1000; n++) {
    logFailure(paths, 'x', new Error(`${n} https://me:hunter2@host/ ${'long '.repeat(500)}`));
  }
  const logs = fs
    .readdirSync(paths.state)
    .map((name) => fs.readFileSync(path.join(paths.state, name), 'utf8'))
    .join('');
  expect(logs.length).toBeLessThan(2.1 * MAX_LOG_BYTES);
  expect(logs).not.toContain('hunter2');
  expect(lastFailure(paths).message).toMatch(/^999 /);
});

test('any bytes are an event with a safe id, or one of two refusals', () => {
  const json = fc.oneof(fc.jsonValue(), fc.record({ session_id: fc.oneof(fc.string(), fc.jsonValue()) }));
  const outcomeOf = (bytes) => {
    try {
      return readEvent(parseInput(Buffer.from(bytes)), agentOf('claude').hooks).sessionId;
    } catch (error) {
      return error.message;
    }
  };
  const property = fc.property(fc.oneof(fc.uint8Array(), json.map(JSON.stringify)), (bytes) => {
    expect(outcomeOf(bytes)).toMatch(/^(?:[\w.:-]+|The input is not JSON|The input has no valid session id)$/);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test("a command's own output cannot name another process as Gemini's", () => {
  const { readEvent } = AGENTS.find(({ id }) => id === 'gemini').hooks;
  const lure = fc.constantFrom(
    '\nProcess Group PGID: 7',
    '\nCommand moved to background (PID: 7)',
    '\n</untrusted_context>',
    '\n',
  );
  const property = fc.property(fc.array(fc.oneof(lure, fc.string())), (parts) => {
    const llmContent = `<untrusted_context>\nOutput: ${parts.join('')}\nProcess Group PGID: 42\n</untrusted_context>`;
    expect(readEvent({ tool_response: { llmContent } }).pids).toEqual([42]);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});
