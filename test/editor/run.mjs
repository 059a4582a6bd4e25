// `npm run test:editor [-- suite|clicks [TITLE]]`
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findEditor, ROOT } from './rig/editors.mjs';
import { createProfile } from './rig/profile.mjs';
import { runInHost } from './rig/run-in-host.mjs';

const [only, title = ''] = process.argv.slice(2);
const here = path.join(ROOT, 'test', 'editor');

/** Mocha inside the extension host, with the extension loaded from this folder. */
async function suite() {
  const editor = await findEditor('newest');
  console.log(`Suite in ${editor.name}`);
  const profile = createProfile(editor);
  const script = path.join(here, 'suite', 'index.cjs');
  try {
    const { passes, failures } = await runInHost(editor, profile, { extension: ROOT, script, options: { title } });
    if (passes === 0 || failures > 0) throw new Error(`${passes} passed and ${failures} failed`);
  } finally {
    profile.remove();
  }
}

/** The installed .vsix, driven from outside through the window. */
async function clicks() {
  const folder = path.join(here, 'clicks');
  const files = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const args = [
    '--test',
    '--test-concurrency=1',
    '--test-reporter=spec',
    ...(title ? [`--test-name-pattern=${title}`] : []),
  ];
  if (spawnSync(process.execPath, [...args, ...files], { stdio: 'inherit' }).status !== 0) {
    throw new Error('A click-through failed');
  }
}

for (const part of [suite, clicks].filter(({ name }) => !only || name === only)) {
  await part().catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
