// Run Self-Test.
import * as vscode from 'vscode';
import { concludeSelfTest, describeInstall } from '../../api/presenting';
import type { App, CommandHandler } from '../app';
import { withProgress } from '../ui/notify';

export function register(app: App): void {
  app.addCommands({ selfTest });
}

const selfTest: CommandHandler = async (app) => {
  const checks = await withProgress(app.call('selfTest'));
  const rows = checks.map(({ status, name, detail }) => `${status.padEnd(7)}${name}: ${detail}`);
  const text = [
    describeInstall(),
    `${vscode.env.appName} ${vscode.version}`,
    '',
    ...rows,
    '',
    concludeSelfTest(checks),
  ].join('\n');
  await app.showDocument('Self-test', text, { buttons: { Copy: () => vscode.env.clipboard.writeText(text) } });
};
