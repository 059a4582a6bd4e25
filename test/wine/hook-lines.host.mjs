// Windows entries in the real PowerShell and bash, on Linux. Wine has neither, and here a shell script stands in for the
// batch file that PowerShell would run.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { loadSource } from '../support/load-source.mjs';

const { agentOf, invocationOf, batchLauncher } = loadSource(
  'agents',
  'hooks/install/invocation',
  'store/runtime-launchers',
);

const ECHO = '#!/bin/sh\necho "$* $(cat)"\n';
const inPowerShell = (line) => [process.env.TEST_PWSH, '-NoProfile', '-NonInteractive', '-Command', line];
const SHELLS = {
  'Git Bash': (line) => ['bash', '-c', line],
  PowerShell: inPowerShell,
  'PowerShell as Cursor uses it': (line) => inPowerShell(`'event' | & { $input | ${line} }`),
};

for (const user of ['Ann Lee', "O'Neil"]) {
  for (const [name, shell] of Object.entries(SHELLS)) {
    test(`Claude Code's entry for ${user} runs in ${name}, and succeeds without its launcher`, (t) => {
      const folder = fs.mkdtempSync(path.join(os.tmpdir(), `${user} `));
      t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
      const launcher = {
        sh: path.join(folder, 'orphan-reaper-hook'),
        cmd: path.join(folder, 'orphan-reaper-hook.cmd'),
      };
      const batch = batchLauncher({ folder, script: 'hook.js', executables: [], isHook: true });
      fs.writeFileSync(launcher.sh, ECHO);
      fs.writeFileSync(launcher.cmd, name === 'Git Bash' ? batch : ECHO, { mode: 0o755 });
      const { hookLine } = invocationOf(
        agentOf('claude'),
        launcher,
        { CLAUDE_CODE_GIT_BASH_PATH: '/bin/bash' },
        'win32',
      );
      function run() {
        const [file, ...args] = shell(hookLine('claude start'));
        const { status, stdout } = spawnSync(file, args, { input: 'event', encoding: 'utf8' });
        return [status, stdout.trim()];
      }
      assert.deepEqual(run(), [0, 'claude start event']);
      fs.rmSync(folder, { recursive: true });
      assert.deepEqual(run(), [0, '']);
    });
  }
}
