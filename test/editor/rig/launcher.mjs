#!/usr/bin/env node
// Stands in for VS Code's executable under @vscode/test-electron: takes its arguments and runs the suite in code-server.
import { parseArgs } from 'node:util';
import { codeServer } from './code-server.mjs';

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;
const profile = { userData: values['user-data-dir'], extensions: values['extensions-dir'], env: process.env };
const editor = await codeServer('', process.env.CODE_SERVER_FOLDER).start(profile);

/** The workbench's own chatter comes this way too. */
function log(level, args) {
  if (level === 'error' || /^(ok|skipped|FAILED) /.test(String(args[0]))) console.log(...args);
}

const code = await new Promise((resolve, reject) => {
  const payload = { extensionDevelopmentPath, extensionTestsPath };
  // The workbench calls these two with the suite's console output and exit code.
  const functions = { codeAutomationLog: log, codeAutomationExit: resolve };
  editor.openWindow(positionals[0], { payload, functions }).catch(reject);
});
await editor.stop();
process.exitCode = code;
