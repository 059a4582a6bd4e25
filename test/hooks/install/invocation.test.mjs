import { expect, test } from 'vitest';
import { agentOf } from '../../../src/agents';
import { invocationOf } from '../../../src/hooks/install/invocation';
import { addEntries, hasEntries } from '../../../src/hooks/install/merge';
import { hookGroups } from '../../../src/hooks/table';

const launcher = { sh: "C:\\O'Neil x\\orphan-reaper-hook", cmd: "C:\\O'Neil x\\orphan-reaper-hook.cmd" };
const powershell = "& 'C:\\O''Neil x\\orphan-reaper-hook.cmd'";

test.each([
  ['claude', { CLAUDE_CODE_GIT_BASH_PATH: process.execPath }, { prefix: "'C:/O'\\''Neil x/orphan-reaper-hook'" }],
  ['claude', {}, { prefix: powershell, shell: 'powershell' }],
  ['gemini', {}, { prefix: powershell }],
  ['codex', { SystemRoot: 'D:\\Win' }, { prefix: `D:\\Win\\System32\\cmd.exe /d /c call "${launcher.cmd}"` }],
])('on Windows %s gets a command for its own shell, which is recognised again (%#)', (id, env, expected) => {
  const invocation = invocationOf(agentOf(id), launcher, { PATH: 'none', ...env }, 'win32');
  expect(invocation).toMatchObject(expected);
  const groups = hookGroups(agentOf(id), invocation);
  expect(hasEntries(addEntries('{}', groups), groups)).toBe(true);
});
