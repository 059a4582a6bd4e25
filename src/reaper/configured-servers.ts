// The commands that the user's own agents and editors are told to start as stdio servers. A workspace's files never count.
import os from 'node:os';
import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import type * as Toml from 'smol-toml';
import which from 'which';
import { AGENTS } from '../agents/index';
import { listFolder, readText, statOf } from '../files/read';
import { homesOf } from '../store/homes';
import { digestOf, readingOf } from '../store/large-files';
import { asFields, asText, parseFields } from '../text/fields';
import type { Context } from './context';
import type { Rules } from './judge/types';
import type { Files } from './programs/places';
import { identify, unwrap } from './programs/program';
import { namesOf, type Launch } from './programs/sameness';

const MAX_CONFIG_BYTES = 20_000_000;
const LISTS = ['mcpServers', 'mcp_servers', 'servers', 'mcp', 'context_servers', 'amp.mcpServers'];

/** The files are read at the first question. One that cannot be read or parsed names nothing. */
export function configuredServers(context: Pick<Context, 'paths' | 'env'>, files: Files): Rules['configuredIn'] {
  let labels: Map<string, string> | undefined;
  return ({ cwd }, program) => {
    if (unwrap(program).role !== 'other') return undefined;
    labels ??= new Map(
      configsOf(context)
        .flatMap(([label, file]) => launchesIn(context, file, files).map((key) => [key, label] as const))
        .reverse(),
    );
    return labels.size > 0
      ? keysOf({ cwd, program }, files)
          .map((key) => labels?.get(key))
          .find(Boolean)
      : undefined;
  };
}

/** Two launches are the same where they have one of these in common. Digests, since arguments may hold secrets. */
const keysOf = (launch: Launch, files: Files): string[] =>
  namesOf(launch, files).map((name) => digestOf(`${name}\0${unwrap(launch.program).invocation.args.join(' ')}`));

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
  // An app from the Microsoft Store has a private copy of APPDATA.
  const packaged = (env.LOCALAPPDATA ? foldersIn(path.join(env.LOCALAPPDATA, 'Packages'), /^Claude_/) : []).map(
    (folder) => path.join(folder, 'LocalCache', 'Roaming'),
  );
  return [
    ...users.flatMap((user) => [
      ...[user, ...foldersIn(path.join(user, 'profiles'))].map(
        (profile) => ['VS Code', path.join(profile, 'mcp.json')] as const,
      ),
      ['Cline', path.join(user, 'globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json')] as const,
    ]),
    ...[apps, ...packaged].map(
      (folder) => ['Claude Desktop', path.join(folder, 'Claude', 'claude_desktop_config.json')] as const,
    ),
    ['Devin Desktop', path.join(env.APPDATA ?? xdg, 'devin', 'mcp_config.json')],
    ['Antigravity', path.join(home, '.gemini', 'antigravity', 'mcp_config.json')],
    ['Windsurf', path.join(home, '.codeium', 'windsurf', 'mcp_config.json')],
    ['Zed', path.join(env.APPDATA ?? xdg, 'zed', 'settings.json')],
  ];
}

/** Those of a folder that may be missing or closed to us. */
function foldersIn(folder: string, pattern = /^/): string[] {
  try {
    return listFolder(folder).flatMap((name) => (pattern.test(name) ? path.join(folder, name) : []));
  } catch {
    return [];
  }
}

function launchesIn({ paths, env }: Pick<Context, 'paths' | 'env'>, file: string, files: Files): string[] {
  const stats = statOf(file);
  if (!stats?.isFile()) return [];
  const { found, keep } = readingOf(paths, `servers ${file} ${env.PATH ?? ''}`, stats);
  return (
    found ?? keep(commandsIn(file).flatMap((each) => launchesOf(each, env).flatMap((launch) => keysOf(launch, files))))
  );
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
    // Plain JSON is parsed several times as fast, and ~/.claude.json changes all the time.
    const settings = asFields(
      file.endsWith('.toml') ? loadToml().parse(text) : (parseFields(text) ?? parseJsonc(text)),
    );
    // Claude Code keeps each project's private servers in the user's file too.
    const scopes: [string | undefined, unknown][] = [
      [undefined, settings],
      ...Object.entries(asFields(settings.projects)),
    ];
    return scopes.flatMap(([project, scope]) =>
      [...LISTS.map((name) => asFields(scope)[name]), asFields(asFields(scope).mcp).servers]
        .flatMap((list) => Object.values(asFields(list)))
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
