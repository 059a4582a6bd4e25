// The lines in agents' settings, run by real shells in each way that a host hands an event over.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { agentOf } from '../../src/agents';
import { invocationOf } from '../../src/hooks/install/invocation';
import { findEntries } from '../../src/hooks/install/merge';
import { pluginFiles } from '../../src/hooks/plugin';

const EVENT = '{"session_id":"it\'s $HOME"}\n';
const SHELLS =
  process.platform === 'win32' ? [] : ['sh', 'bash', 'zsh'].filter((name) => which.sync(name, { nothrow: true }));
const pluginHooks = Object.entries(pluginFiles('1.0.0', '')).find(([file]) => file.endsWith('hooks.json'))[1];
const LINES = {
  installed: (sh) => invocationOf(agentOf('cursor'), { sh }, {}).hookLine('claude start'),
  plugin: () => JSON.parse(pluginHooks).hooks.SessionStart[0].hooks[0].command,
};

describe.each(Object.keys(LINES))('the %s line', (kind) => {
  test.for(SHELLS)('passes the event on in %s, and succeeds once the launcher has gone', (shell) => {
    const root = fs.mkdtempSync(path.join(os.homedir(), "o'neil $x "));
    const launcher = path.join(root, 'dist', 'orphan-reaper-hook');
    fs.mkdirSync(path.dirname(launcher));
    fs.writeFileSync(launcher, '#!/bin/sh\necho "${0##*/} $*"; exec cat\n', { mode: 0o700 });
    const line = LINES[kind](launcher);
    const env = { ...process.env, CLAUDE_PLUGIN_ROOT: root };
    const run = (text, input) => spawnSync(shell, ['-c', text], { env, input, encoding: 'utf8' });
    const eachWay = () => [run(line, EVENT), run(`${line} <<'EOF'\n${EVENT}EOF`, '')];

    for (const result of eachWay()) expect(result.stdout).toBe(`orphan-reaper-hook claude start\n${EVENT}`);
    fs.rmSync(launcher);
    for (const result of eachWay()) expect(result).toMatchObject({ status: 0, stdout: '' });
  });
});

test('the line of release 0.1.0 is still known as ours, so that an install replaces it', () => {
  const command = "[ -x '/a/orphan-reaper-hook' ] && exec '/a/orphan-reaper-hook' cursor start; cat >/dev/null";
  expect(findEntries(JSON.stringify({ hooks: { sessionStart: [{ command }] } }))).toHaveLength(1);
});
