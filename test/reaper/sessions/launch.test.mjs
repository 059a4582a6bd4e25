import { expect, test } from 'vitest';
import { agentOf } from '../../../src/agents';
import { carriedOptions } from '../../../src/reaper/sessions/launch';

test.each([
  ['claude', ['--verbose', 'fix it', '--model', 'opus'], '--verbose --model opus', ''],
  ['claude', ['--add-dir', '../a', '../b', '--resume', 'old', '--fork-session'], '--add-dir ../a ../b', ''],
  ['claude', ['-c', '--future', 'fix it', '--', '--model', 'x'], '', '--future'],
  ['claude', ['--settings', '{"env":{"API_KEY":"hunter2"}}', '--model=opus'], '--model=opus', '--settings'],
  [
    'codex',
    ['resume', 'old', '-c', 'model_reasoning_effort=high', '--search', 'go on'],
    '-c model_reasoning_effort=high --search',
    '',
  ],
  ['codex', ['-c', 'mcp_servers.a.env.TOKEN=hunter2'], '', '-c'],
  ['copilot', ['-i', '--yolo is what I want', '--model', 'gpt-5'], '--model gpt-5', ''],
  ['gemini', ['--prompt-interactive=fix it', '-y'], '-y', ''],
  ['qwen', ['--openai-api-key', 'hunter2', '-m', 'max'], '-m max', '--openai-api-key'],
])('%s %j carries over "%s"', (id, args, options, leftOut) => {
  const carried = carriedOptions(args, agentOf(id).resuming, true);
  expect([carried.options.join(' '), carried.leftOut.join(' ')]).toEqual([options, leftOut]);
});

test('where arguments are known only as one line, no word of a prompt is taken for an option', () => {
  const words = '--model opus never use --dangerously-skip-permissions'.split(' ');
  expect(carriedOptions(words, agentOf('claude').resuming, false).options).toEqual(['--model', 'opus']);
});
