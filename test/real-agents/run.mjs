// Usage: run.mjs [--install] [--only TITLE] [WORD...]
// Runs every *.scenario.mjs here, or those whose file name has one of the words.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { installAgents } from './rig/install.mjs';

const options = { install: { type: 'boolean' }, only: { type: 'string' } };
const { values, positionals: words } = parseArgs({ options, allowPositionals: true });
if (process.platform !== 'linux') throw new Error('The scenarios read /proc, so they run on Linux only.');

installAgents();
if (!values.install) {
  const folder = path.dirname(fileURLToPath(import.meta.url));
  const files = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.scenario.mjs') && (words.length === 0 || words.some((w) => name.includes(w))))
    .map((name) => path.join(folder, name));
  if (files.length === 0) throw new Error(`No scenario file is named like ${words.join(' or ')}.`);
  const only = values.only ? [`--test-name-pattern=${values.only}`] : [];
  const args = ['--test', '--test-concurrency=2', '--test-reporter=spec', ...only, ...files];
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
}
