import { expect, test } from 'vitest';
import { isIdle } from '../../src/hooks/idle';
import { resolvePaths } from '../../src/store/paths';

test.each([
  ['subagents-gated', {}, true],
  ['subagents-gated', { agent_id: 'a' }, false],
  ['subagents', { hook_event_name: 'Stop', background_tasks: [] }, true],
  ['subagents', { hook_event_name: 'Stop' }, false],
  ['subagents', { hook_event_name: 'SubagentStop', agent_id: 'a', background_tasks: [{ id: 'a' }] }, true],
  [
    'subagents',
    { hook_event_name: 'SubagentStop', agent_id: 'a', background_tasks: [{ id: 'a' }, { id: 'b' }] },
    false,
  ],
  ['start', { hook_event_name: 'Stop', background_tasks: [] }, false],
])('%s with %j is idle: %s', (action, input, expected) => {
  expect(isIdle(resolvePaths(), action, input)).toBe(expected);
});
