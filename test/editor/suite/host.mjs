// The extension as seen from inside its host.
import path from 'node:path';
import { until } from '../../real-agents/rig/wait.mjs';
import { createFixtures } from '../rig/fixtures.mjs';
import { writeRules } from '../rig/profile.mjs';

export const { vscodeApi: vscode, describe, it, beforeEach, afterEach } = globalThis;
const { env, node } = JSON.parse(process.env.EDITOR_RUN);
export { env };
export const extension = vscode.extensions.getExtension('orphan-reaper.orphan-reaper');
export const { tree, treeView, started } = await extension.activate();
export const workspace = path.join(env.HOME, 'shop');

export const run = (name, ...args) => vscode.commands.executeCommand(`orphanReaper.${name}`, ...args);

export const setSetting = (name, value) =>
  vscode.workspace.getConfiguration('orphanReaper').update(name, value, vscode.ConfigurationTarget.Global);

/** Every row, each with its `parent`. */
export const rows = (parent) =>
  tree.getChildren(parent).flatMap((row) => [{ ...row, parent }, ...rows({ ...row, parent })]);

export const rowOf = ({ pid }) => rows().find(({ description }) => new RegExp(`PID ${pid}\\b`).test(description));

export const untilRow = (what, find) =>
  until(() => `${what} among ${JSON.stringify(rows().map(({ label, description }) => [label, description]))}`, find);

export async function listed(fixture) {
  await run('refresh');
  return untilRow(`PID ${fixture.pid}`, () => rowOf(fixture));
}

export const tooltipOf = async (row) => (await tree.resolveTreeItem(tree.getTreeItem(row), row)).tooltip;

export const untilEditorShows = (pattern) =>
  until(
    () => `${pattern} in ${vscode.window.activeTextEditor?.document.getText()}`,
    () => pattern.test(vscode.window.activeTextEditor?.document.getText() ?? ''),
  );

/** Gives each test of a `describe` the default rules and fixtures of its own. */
export function useFixtures() {
  const fixtures = {};
  beforeEach(async () => {
    await started;
    writeRules(env);
    Object.assign(fixtures, createFixtures(env, node));
    await run('orphans.focus');
  });
  afterEach(() => fixtures.dispose());
  return fixtures;
}

export const HTTP_SERVER = { args: ['--transport', 'http'], port: 0 };
