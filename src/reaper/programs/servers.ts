// What makes a program an MCP server: a shape, since no list of packages keeps up.
import { posix } from 'node:path';
import type { Invocation } from './invocation';
import { findOperand, optionValue } from './options';

/** Servers without the word in their name. */
const KNOWN_SERVERS = /^(?:@modelcontextprotocol\/.+|fastmcp)$/;
/** An entry with such a name takes its identity from its project's folder. */
const GENERIC_ENTRY = /^(?:index|main|server|cli|stdio|__main__)$/;
/** Somewhere in the command line of every server, plugins' included. */
export const SERVER_WORDS = /mcp|modelcontextprotocol|(?:index|main|server|cli|stdio|__main__)\b/i;
const BUILD_FOLDER = /^(?:dist|build|out|lib|src|bin|esm|cjs)$/;
/** People's own long-running scripts, wherever they are kept. */
const OWN_SCRIPT = /^(?:worker|watch)$/;
/** Programs whose first operands are data, not subcommands. */
export const TAKES_DATA =
  /^(?:[ef]?grep|rg|ag|find|fd|tail|head|cat|less|more|man|watch|tee|sed|awk|jq|ls|du|ugrep|bfs|open|xdg-open|cp|mv|rsync|tar|git|make|just|ssh|echo|yes|sleep|ping|pgrep|pidwait|inotifywait|fswatch|journalctl|systemctl|pytest|jest|vitest)$/;
const DOCKER_SWITCHES = /^(?:-[ditPT]+|--(?:rm|init|interactive|tty|detach|privileged|read-only|quiet))$/;

/** `mcp` is a word of `chroma-mcp`, `notes_mcp_server` and `McpServer`, but not of `mcpd`. */
export const hasWord = (word: string, name: string): boolean =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z]{3})([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^a-z\d]/)
    .includes(word);

/** The folder that names a project whose entry is something like `dist/index.js`. */
export function projectOf({ entry, stem, form }: Invocation): string | undefined {
  if (form === 'module' || !GENERIC_ENTRY.test(stem)) return undefined;
  return posix
    .dirname(entry)
    .split('/')
    .findLast((folder) => !BUILD_FOLDER.test(folder))
    ?.replace(/^\.+$/, '');
}

export function isServer(invocation: Invocation): boolean {
  const { stem, form, isAmbiguous } = invocation;
  // An executable with a space in its name is made for people to click.
  if (form === 'bare' || isAmbiguous || OWN_SCRIPT.test(stem) || (form === 'native' && stem.includes(' '))) {
    return false;
  }
  const names = [stem, invocation.package ?? projectOf(invocation) ?? ''];
  return names.some((name) => hasWord('mcp', name) || KNOWN_SERVERS.test(name)) || hasServerSubcommand(invocation);
}

function hasServerSubcommand({ stem, args }: Invocation): boolean {
  const [first = '', second = ''] = args;
  if (TAKES_DATA.test(stem.toLowerCase())) return false;
  if (/^(?:(?:start|run|serve)-mcp(?:-server)?|mcp-server)$/.test(first)) return true;
  if (first === 'mcp') return /^(?:serve|server|start|stdio|--stdio)$/.test(second);
  return /^(?:serve|start)$/.test(first) && (second === 'mcp' || args.includes('--mcp'));
}

/** A plugin's server is often just `bun server.ts`, which only its working folder can tell from anyone else's. */
export const mayBePluginServer = ({ stem, form, entry, args }: Invocation): boolean =>
  form === 'script' && GENERIC_ENTRY.test(stem) && !entry.startsWith('..') && !args.includes('--daemon');

export function hasHttpFlag(args: readonly string[]): boolean {
  const transport = optionValue(args, /^(?:-t|--transport(?:-?type)?|--mode)$/i) ?? '';
  return (
    /http|sse|^ws$|websocket/i.test(transport) ||
    args.some((arg) => /^--(?:port|listen|sse|https?|streamable-?http|http-port|sse-port)(?:=|$)/i.test(arg)) ||
    /^(?:sse|http|streamable-?http)$/i.test(args[0] ?? '')
  );
}

/** The image of a `docker run` client: empty where it cannot be told, and undefined for any other program. */
export function containerImageOf({ stem, args }: Invocation): string | undefined {
  return /^(?:docker|podman|nerdctl|docker-compose)$/i.test(stem) ? runOf(args)?.image : undefined;
}

/** What the words of a `docker run` ask for. The image is without its tag. */
export function runOf(words: readonly string[]) {
  const run = words.indexOf('run');
  if (run < 0) return undefined;
  const valued = { test: (word: string) => !word.includes('=') && !DOCKER_SWITCHES.test(word) };
  const at = findOperand(words, run + 1, { valued }) ?? words.length;
  const options = words.slice(run + 1, at);
  return {
    image: withoutTag(words[at] ?? ''),
    args: words.slice(at + 1),
    name: optionValue(options, /^--name$/),
    isDetached: options.some((option) => /^(?:-[it]*d[it]*|--detach(?:=true)?)$/.test(option)),
  };
}

export const withoutTag = (image: string): string => image.replace(/[:@][^/]*$/, '');
