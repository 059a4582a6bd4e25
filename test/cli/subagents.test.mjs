import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { rows } from '../support/claude-home.mjs';
import { setUpSubagents } from '../support/subagents.mjs';

const run = (name, args) =>
  spawnSync(process.execPath, [fileURLToPath(new URL(`../../dist/${name}.js`, import.meta.url)), ...args], {
    encoding: 'utf8',
  });
const subagents = (...args) => run('cli', ['subagents', ...args]);

test('the tree is shown as a table, as JSON and in /check', async () => {
  const { session } = await setUpSubagents();
  expect(subagents().stdout).toMatch(/^No subagents/);
  const at = Date.now() - 3_600_000;
  const parent = session.subagent('plan', { at, model: 'unheard-of' });
  const child = session.subagent('search', { parent, requests: 6, at, model: 'claude-opus-4-1' });
  parent.finish(at + 60_000);
  child.append(rows.assistant(), rows.assistant());

  const [, heading, first, second] = subagents().stdout.split('\n');
  expect(heading).toMatch(/in \/home\/dev\/shop \(PID \d+\): 2 subagents, 11\.7k tokens$/);
  expect(first.split(/ {2,}/)).toEqual([
    parent.id,
    'finished',
    '1m',
    expect.any(String),
    'unheard-of',
    '2.3k',
    'no price',
    '11.7k',
    'plan',
  ]);
  expect(second).toMatch(
    / orphaned .* claude-opus-4-1 +9\.4k +\$0\.06 +└ search \(\$0\.01, 2\.3k tokens since its parent ended 59m.* ago\)$/,
  );
  expect(JSON.parse(subagents('--json').stdout)).toMatchObject({
    format: 1,
    subagents: [
      {
        id: parent.id,
        parentId: null,
        state: 'finished',
        orphaned: false,
        agent: 'claude',
        model: 'unheard-of',
        costUsd: null,
      },
      { id: child.id, parentId: parent.id, state: 'running', orphaned: true, tokens: { total: 9360 } },
    ],
  });
  expect(subagents('show', child.id).stdout).toMatch(/^search: Claude Code subagent \w+\n\nTask\n {4}Do the job/);
  expect(run('hook', ['claude', 'check']).stdout).toContain(`${child.id} "search": orphaned`);
});

test('stop exits with 2 for an unknown id, 1 without hooks, and 0 once they are installed', async () => {
  const { session } = await setUpSubagents();
  const { id } = session.subagent('search');
  expect(subagents('stop', 'nobody')).toMatchObject({ status: 2, stderr: expect.stringContaining('"nobody"') });
  expect(subagents('stpo', id).status).toBe(2);
  expect(subagents('stop', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('hooks install claude') });

  expect(run('cli', ['hooks', 'install', 'claude']).status).toBe(0);
  const { status, stdout } = subagents('stop', id, '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { format: 1, outcome: 'stopping', subagentIds: [id] }]);
  expect(subagents().stdout).toContain('stopping');
  expect(run('cli', ['history']).stdout).toContain(id);
});
