import { Argument, type Command } from 'commander';
import fs from 'node:fs';
import path from 'node:path';
import { agentOf, HOOKED_AGENTS } from '../../agents/index';
import { describeStatus, type HooksStatus } from '../../hooks/install/state';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { InputError, messageOf } from '../../text/errors';
import { present, print, printError, printJson, reporting, type JsonOption } from '../output';
import { renderTable } from '../table';

const IDS = HOOKED_AGENTS.map(({ id }) => id);

export function register(program: Command): void {
  const hooks = program.command('hooks').description('connect an agent, so that its sessions are tracked');
  const add = (name: string, description: string, byDefault: string) =>
    reporting(hooks, name, description, name === 'status').addArgument(
      new Argument('[agent]', `by default ${byDefault}`).choices(IDS),
    );

  add('install', "add the hooks to an agent's settings", 'each one that has been used here').action(install);
  add('uninstall', 'take the hooks out again', 'all').action(uninstall);
  add('status', 'show which agents are connected', 'all').action(status);
}

async function load(agent: string | undefined) {
  const installer = await import('../../hooks/install/index');
  const context = { paths: resolvePaths(), env: process.env };
  const statuses = installer.hooksStatus(context).filter((each) => !agent || each.agent === agent);
  return { installer, context, statuses };
}

async function install(agent: string | undefined, options: JsonOption): Promise<void> {
  const { installer, context, statuses } = await load(agent);
  const chosen = statuses.filter(({ isPresent }) => agent ?? isPresent);
  if (chosen.length === 0) throw new InputError(`No agent's folder was found. Name the agent: ${IDS.join(', ')}`);
  const distFolder = path.dirname(fs.realpathSync(process.argv[1] ?? ''));
  const source = { distFolder, execPath: process.execPath, by: 'cli' } as const;
  await changeEach(chosen, options, async (before) => {
    const after = await installer.installHooks(context, before.agent, source);
    const done = before.state === 'connected' ? 'was already connected' : 'is connected';
    return [after, [`${after.label} ${done} in ${after.settingsFile}.`, after.nextStep, ...after.problems].join(' ')];
  });
}

async function uninstall(agent: string | undefined, options: JsonOption): Promise<void> {
  const { installer, context, statuses } = await load(agent);
  await changeEach(statuses, options, async (before) => {
    const after = await installer.uninstallHooks(context, before.agent);
    const done = before.state === 'absent' ? 'no hooks were installed' : `removed the hooks from ${after.settingsFile}`;
    const plugin = after.hasPlugin
      ? ` The plugin stays: "${agentOf(after.agent)?.hooks?.plugin?.removeCommand ?? ''}" removes it.`
      : '';
    return [after, `${after.label}: ${done}.${plugin} ${after.nextStep ?? ''}`.trim()];
  });
}

/** One agent's failure does not keep the others from being changed. */
async function changeEach(
  statuses: readonly HooksStatus[],
  { json }: JsonOption,
  change: (before: HooksStatus) => Promise<[HooksStatus, string]>,
): Promise<void> {
  const agents: HooksStatus[] = [];
  for (const before of statuses) {
    try {
      const [after, line] = await change(before);
      agents.push(after);
      if (!json) print(cleanText(line));
    } catch (error) {
      agents.push(before);
      printError(messageOf(error));
      process.exitCode = error instanceof InputError ? 2 : 1;
    }
  }
  if (json) printJson({ agents });
}

async function status(agent: string | undefined, options: JsonOption): Promise<void> {
  const { statuses } = await load(agent);
  const rows = statuses.flatMap((each) => [
    [each.label, describeStatus(each), cleanText(each.settingsFile)],
    ...each.problems.map((problem) => `  ${cleanText(problem)}`),
  ]);
  present(options, { agents: statuses }, () => [renderTable(['AGENT', 'HOOKS', 'SETTINGS'], rows)]);
}
