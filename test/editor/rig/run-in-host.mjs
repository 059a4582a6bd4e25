import fs from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';

/** Runs a script's `run` inside the extension host, and resolves to the JSON that it wrote to `resultFile`. */
export async function runInHost(editor, profile, { extension, script, options }) {
  const resultFile = path.join(profile.env.HOME, 'result.json');
  const run = JSON.stringify({ ...options, env: profile.env, node: process.execPath, resultFile });
  // test-electron adds to this process's environment, which may hold a real agent's markers.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: editor.executable,
    extensionDevelopmentPath: extension,
    extensionTestsPath: script,
    extensionTestsEnv: { ...unset, ...profile.env, CODE_SERVER_FOLDER: editor.folder, EDITOR_RUN: run },
    launchArgs: [profile.workspace, `--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`],
  });
  // An extension host that dies half way exits with 0, so only the file shows that the script came to its end.
  return JSON.parse(fs.readFileSync(resultFile, 'utf8'));
}
