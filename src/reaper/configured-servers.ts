// The commands that the user's own agents and editors are told to start as stdio servers. A workspace's files never count.
import { parse as parseJsonc } from 'jsonc-parser';
import os from 'node:os';
import path from 'node:path';
import type * as Toml from 'smol-toml';
import which from 'which';
import { homesOf } from '../store/homes';
import type { Context } from './context';
import type { Rules } from './judge/types';
import { AGENTS } from '../agents/index';
import { readText, statOf, versionOf } from '../files/read';
import { asFields, asText } from '../text/fields';
import { groupBy } from '../text/group';
import type { Files } from './programs/places';
import { identify, unwrap } from './programs/program';
import { namesOf, type Launch } from './programs/sameness';

const MAX_CONFIG_BYTES = 20_000_000;
const LISTS = ['mcpServers', 'mcp_servers', 'servers', 'mcp', 'context_servers', 'amp.mcpServers'];

const known = new Map<string, { version: number; launches: Launch[] }>();

/** The files are read at the first question. One that cannot be read or parsed names nothing. */
export function configuredServers(context: Pick<Context, 'paths' | 'env'>, files: Files): Rules['configuredIn'] {
  let byArguments: Map<string, (Launch & { label: string })[]> | undefined;
  return ({ cwd }, program) => {
    if (unwrap(program).role !== 'other') return undefined;
    byArguments ??= groupBy(
      configsOf(context).flatMap(([label, file]) =>
        launchesIn(file, context.env).map((launch) => ({ label, ...launch })),
      ),
      argumentsOf,
    );
    const isSame = (launch: Launch): boolean =>
      namesOf(launch, files).some((name) => namesOf({ cwd, program }, files).includes(name));
    return byArguments.get(argumentsOf({ program }))?.find(isSame)?.label;
  };
}

const argumentsOf = ({ program }: Launch): string => unwrap(program).invocation.args.join(' ');

const configsOf = (context: Pick<Context, 'paths' | 'env'>): (readonly [string, string])[] => [
  ...AGENTS.flatMap((agent) =>
    homesOf(context, agent).flatMap(
      (home) => agent.serverConfigs?.(home).map((file) => [agent.label, file] as const) ?? [],
    ),
  ),
  ...editorConfigs(context.env),
];

function editorConfigs(env: NodeJS.ProcessEnv): (readonly [string, string])[] {
  const home = os.homedir();
  const xdg = env.XDG_CONFIG_HOME || path.join(home, '.config');
  const apps = process.platform === 'darwin' ? path.join(home, 'Library', 'Application Support') : (env.APPDATA ?? xdg);
  const users = [
    ...['Code', 'Code - Insiders', 'VSCodium'].map((name) => path.join(apps, name, 'User')),
    path.join(home, '.vscode-server', 'data', 'User'),
  ];
  return [
    ...users.flatMap((user) => [
      ['VS Code', path.join(user, 'mcp.json')] as const,
      ['Cline', path.join(user, 'globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json')] as const,
    ]),
    ['Claude Desktop', path.join(apps, 'Claude', 'claude_desktop_config.json')],
    ['Windsurf', path.join(home, '.codeium', 'windsurf', 'mcp_config.json')],
    ['Zed', path.join(env.APPDATA ?? xdg, 'zed', 'settings.json')],
  ];
}

function launchesIn(file: string, env: NodeJS.ProcessEnv): Launch[] {
  const stats = statOf(file);
  if (!stats?.isFile()) return [];
  const [before, version] = [known.get(file), versionOf(stats)];
  const launches =
    before?.version === version ? before.launches : commandsIn(file).flatMap((each) => launchesOf(each, env));
  known.set(file, { version, launches });
  return launches;
}

interface Command {
  argv: string[];
  cwd?: string;
}

/** A script that was found on PATH shows its whole path once it runs, as in `node /usr/local/bin/notes`. */
function launchesOf({ argv, cwd }: Command, env: NodeJS.ProcessEnv): Launch[] {
  const [name = '', ...args] = argv;
  const found = /[\\/]/.test(name) ? null : which.sync(name, { path: env.PATH, nothrow: true });
  return [argv, ...(found ? [[found, ...args]] : [])].map((words) => ({
    program: identify({ command: words.join(' '), argv: words }),
    cwd,
  }));
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- few scans need it
const loadToml = () => require('smol-toml') as typeof Toml;

function commandsIn(file: string): Command[] {
  try {
    const text = readText(file, MAX_CONFIG_BYTES) ?? '';

    const parse = file.endsWith('.toml') ? loadToml().parse : parseJsonc;
    const settings = asFields(parse(text));
    // Claude Code keeps each project's private servers in the user's file too.
    const scopes: [string | undefined, unknown][] = [
      [undefined, settings],
      ...Object.entries(asFields(settings.projects)),
    ];
    return scopes.flatMap(([project, scope]) =>
      LISTS.flatMap((name) => Object.values(asFields(asFields(scope)[name])))
        .map(asFields)
        .filter(({ command }) => command)
        .map(({ command, args = [], cwd = project }) => ({
          argv: [command, args].flat().map((word) => asText(word) ?? ''),
          cwd: asText(cwd),
        })),
    );
  } catch {
    return [];
  }
}
