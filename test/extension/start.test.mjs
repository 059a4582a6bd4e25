import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const script = fileURLToPath(new URL('../../build/start.js', import.meta.url));
const root = path.dirname(path.dirname(script));

function startWithEditorIn(folderName) {
  const folder = path.join(os.homedir(), folderName);
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'code'), '#!/bin/sh\necho "editor got $*"\n', { mode: 0o755 });
  return spawnSync(process.execPath, [script], {
    env: { ...process.env, PATH: `${folder}:/nonexistent` },
    encoding: 'utf8',
  });
}

test.skipIf(process.platform === 'win32')('npm start opens the editor on PATH with the extension', () => {
  expect(startWithEditorIn('bin').stdout).toContain(`editor got --new-window --extensionDevelopmentPath=${root}\n`);
});

test.skipIf(process.platform !== 'linux')(
  'npm start scans in the terminal where `code` only forwards to a window',
  () => {
    expect(startWithEditorIn('remote-cli')).toMatchObject({ status: 0, stdout: expect.stringMatching(/no orphans/i) });
  },
);
