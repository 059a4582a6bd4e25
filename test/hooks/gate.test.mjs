import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { gateScript } from '../../src/hooks/gate';
import { resolvePaths } from '../../src/store/paths';
import { arm, updateGate } from '../../src/store/subagents-gate';

const STOP = { hook_event_name: 'Stop', last_assistant_message: '"background_tasks":[]' };

function createGate() {
  const home = fs.mkdtempSync(path.join(os.homedir(), 'gate '));
  const env = { ORPHAN_REAPER_HOME: home, PATH: '/none' };
  const paths = resolvePaths(env);
  fs.mkdirSync(path.join(home, 'sessions'));
  /** What Node would be given, or undefined where it would not start. */
  function pass(action, event) {
    const script = `${gateScript()}\nprintf started; /bin/cat`;
    const options = { env, input: JSON.stringify(event), encoding: 'utf8' };
    const { stdout, stderr, status, error } = spawnSync('/bin/sh', ['-c', script, 'sh', 'claude', action], options);
    expect({ stderr, status, error }).toEqual({ stderr: '', status: 0, error: undefined });
    return stdout ? JSON.parse(stdout.replace('started', '')) : undefined;
  }
  return { paths, pass };
}

describe.skipIf(process.platform === 'win32')('the gate', () => {
  test('starts Node for a tool call only while armed, or after a change of the config', () => {
    const { paths, pass } = createGate();
    const event = { tool_response: 'x'.repeat(500_000) };
    expect(pass('subagents-gated', event)).toBeUndefined();
    fs.writeFileSync(paths.config, '{}');
    expect(pass('subagents-gated', event)).toEqual(event);
    updateGate(paths, () => false);
    expect(pass('subagents-gated', event)).toBeUndefined();
    arm(paths);
    expect(pass('subagents-gated', event)).toEqual(event);
  });

  test('starts Node at the end of a turn only if work is left, and passes the text on as it came', () => {
    const { pass } = createGate();
    expect(pass('subagents', { ...STOP, background_tasks: [] })).toBeUndefined();
    const busy = { ...STOP, background_tasks: [{ command: '$(echo x) `echo y` \\ é\nEND\n$HOME' }] };
    expect(pass('subagents', busy)).toEqual(busy);
  });

  test('leaves an end to Node where it finds no mark', () => {
    expect(createGate().pass('end', { session_id: 's' })).toEqual({ session_id: 's' });
  });

  test('looks in the folders that Node uses', () => {
    const shown = execFileSync('/bin/sh', ['-c', `${gateScript()}\necho "$reaper_state"; echo "$reaper_config"`], {
      env: { HOME: os.homedir() },
      encoding: 'utf8',
    });
    const { state, config } = resolvePaths({});
    expect(shown).toBe(`${state}\n${config}\n`);
  });
});
