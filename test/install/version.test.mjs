import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';

test('a release that changes the product must raise the version', () => {
  const cwd = fs.mkdtempSync(path.join(os.homedir(), 'release-'));
  const git = (...args) => execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd });
  function checkAfter(file, text) {
    fs.writeFileSync(path.join(cwd, file), text);
    git('add', '.');
    git('commit', '-m', file);
    return spawnSync(process.execPath, [path.resolve('.ci/version.js'), 'released'], { cwd }).status;
  }
  git('init', '--quiet');
  fs.mkdirSync(path.join(cwd, 'src'));
  checkAfter('package.json', '{"version":"0.9.0"}');
  git('tag', 'released');

  expect(checkAfter('README.md', 'Docs alone')).toBe(0);
  expect(checkAfter('src/a.ts', '')).toBe(1);
  expect(checkAfter('package.json', '{"version":"0.10.0"}')).toBe(0);
});
