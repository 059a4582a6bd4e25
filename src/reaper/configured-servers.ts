// The commands that the user's own agents and editors are told to start as stdio servers. A workspace's files never count.
import { parse as parseJsonc } from 'jsonc-parser';
import os from 'node:os';
import path from 'node:path';
import type * as Toml from 'smol-toml';
import { homesOf } from '../store/homes';
import type { Context } from './context';
import type { Rules } from './judge/types';
import { AGENTS } from '../agents/index';
import { readText, statOf, versionOf } from '../files/read';
import { asFields, asText } from '../text/fields';
import { identify, unwrap, type Program } from './programs/program';
import { isScriptFile } from './programs/words';

const MAX_CONFIG_BYTES = 20_000_000;
const LISTS = ['mcpServers', 'mcp_servers', 'servers', 'mcp', 'context_servers', 'amp.mcpServers'];

const known = new Map<string, { version: number; keys: Set<string> }>();

/** The files are read at the first question. One that cannot be read or parsed names nothing. */
export function configuredServers(context: Pick<Context, 'paths' | 'env'>): Rules['configuredIn'] {
  let configs: { label: string; keys: Set<string> }[] | undefined;
  return (program) => {
    const key = keyOf(program);
    if (key === undefined) return undefined;
    configs ??= [
      ...AGENTS.flatMap((agent) =>
        homesOf(context, agent).flatMap(
          (home) => agent.serverConfigs?.(home).map((file) => [agent.label, file] as const) ?? [],
        ),
      ),
      ...editorConfigs(context.env),
    ].map(([label, file]) => ({ label, keys: keysIn(file) }));
    return configs.find(({ keys }) => keys.has(key))?.label;
  };
}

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

function keysIn(file: string): Set<string> {
  const stats = statOf(file);
  if (!stats?.isFile()) return new Set();
  const [before, version] = [known.get(file), versionOf(stats)];
  const keys =
    before?.version === version
      ? before.keys
      : new Set(commandsIn(file).flatMap((argv) => keyOf(programOf(argv)) ?? []));
  known.set(file, { version, keys });
  return keys;
}

const programOf = (argv: string[]): Program => identify({ command: argv.join(' '), argv }, 'linux');

// eslint-disable-next-line @typescript-eslint/no-require-imports -- few scans need it
const loadToml = () => require('smol-toml') as typeof Toml;

function commandsIn(file: string): string[][] {
  try {
    const text = readText(file, MAX_CONFIG_BYTES) ?? '';

    const parse = file.endsWith('.toml') ? loadToml().parse : parseJsonc;
    const settings = asFields(parse(text));
    // Claude Code keeps each project's private servers in the user's file too.
    return [settings, ...Object.values(asFields(settings.projects))]
      .flatMap((scope) => LISTS.flatMap((name) => Object.values(asFields(asFields(scope)[name]))))
      .map(asFields)
      .filter(({ command }) => command)
      .map(({ command, args = [] }) => [command, args].flat().map((word) => asText(word) ?? ''));
  } catch {
    return [];
  }
}

/** Equal for a command as it is configured, for its wrappers and for the program that they run. */
function keyOf(program: Program): string | undefined {
  const { role, invocation } = unwrap(program);
  const { form, entry, stem, args } = invocation;
  // A runtime with nothing to run, or a wrapper that does not say what it runs, could be anyone's.
  if (role !== 'other' || (form === 'bare' && args.length === 0)) return undefined;
  const isOwnScript = form === 'script' && isScriptFile(entry) && !invocation.package;
  return [isOwnScript ? entry : path.posix.basename(invocation.package ?? stem), ...args].join(' ');
}
