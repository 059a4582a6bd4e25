import { expect, test } from 'vitest';
import { agentOf } from '../../../src/agents';
import { isIdle } from '../../../src/hooks/subagents/moments';
import { resolvePaths } from '../../../src/store/paths';

const task = (id) => ({ id, type: 'subagent', status: 'running' });

test.each([
  ['subagents-gated', {}, true],
  ['subagents-gated', { agent_id: 'a' }, false],
  ['subagents', { hook_event_name: 'Stop', background_tasks: [] }, true],
  ['subagents', { hook_event_name: 'Stop' }, false],
  ['subagents', { hook_event_name: 'SubagentStop', agent_id: 'a', background_tasks: [task('a')] }, true],
  ['subagents', { hook_event_name: 'SubagentStop', agent_id: 'a', background_tasks: [task('a'), task('b')] }, false],
  ['start', { hook_event_name: 'Stop', background_tasks: [] }, false],
])('%s with %j is idle: %s', (action, input, expected) => {
  expect(isIdle(resolvePaths(), agentOf('claude'), action, input)).toBe(expected);
});
