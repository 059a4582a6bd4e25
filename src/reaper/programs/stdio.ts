// Programs that usually talk to one client over standard input, though their names prove less than an MCP server's.
import type { Invocation } from './invocation';
import { findOperand } from './options';
import { hasHttpFlag, hasWord, projectOf, TAKES_DATA } from './servers';

export type StdioKind = 'server' | 'language-server' | 'acp-bridge';

const LANGUAGE_SERVERS =
  `gopls rust-analyzer clangd ccls pyls pylsp jdtls tsserver vtsls zls metals marksman omnisharp nixd texlab
  intelephense terraform-ls elixir-ls helm_ls eslintServer jsonServerMain cssServerMain htmlServerMain`
    .trim()
    .split(/\s+/)
    .join('|');
const LANGUAGE_SERVER = new RegExp(`^(?:${LANGUAGE_SERVERS})$|lang(?:uage)?[-_.]?server`, 'i');
/** Those whose subcommand for it is just `server`. */
const SERVES_LANGUAGE = /^(?:ruff|ty)$/;
/** It is shared between clients, and so may have no parent by design. */
const SHARED = /^--?(?:listen|port|socket|pipe|tcp|daemon)(?:[=:.]|$)/;

const KINDS: Readonly<Record<string, StdioKind>> = { mcp: 'server', lsp: 'language-server', acp: 'acp-bridge' };

/** Somewhere in the command line of each. */
export const STDIO_WORDS = new RegExp(`lsp|acp|stdio|server|jdt|${LANGUAGE_SERVERS}`, 'i');

export function stdioKindOf(invocation: Invocation): StdioKind | undefined {
  const { stem, args, form, isAmbiguous } = invocation;
  const hasCode = form === 'bare' && stem !== 'deno';
  if (hasCode || isAmbiguous || TAKES_DATA.test(stem.toLowerCase())) return undefined;
  const kind = kindByName(invocation) ?? kindByArguments(stem, args);
  return kind && !hasHttpFlag(args) && !args.some((arg) => SHARED.test(arg)) ? kind : undefined;
}

function kindByName(invocation: Invocation): StdioKind | undefined {
  const names = [invocation.stem, invocation.package ?? projectOf(invocation) ?? ''];
  if (names.some((name) => hasWord('acp', name))) return 'acp-bridge';
  const isEclipse = invocation.entry.includes('org.eclipse.equinox.launcher') && /jdt/.test(invocation.entry);
  return isEclipse || names.some((name) => LANGUAGE_SERVER.test(name) || hasWord('lsp', name))
    ? 'language-server'
    : undefined;
}

function kindByArguments(stem: string, args: readonly string[]): StdioKind | undefined {
  const index = findOperand(args, 0, { valued: /^--(?:config|cwd|dir|project|root|log-?level)$/ }) ?? args.length;
  const [subcommand = '', next = '-'] = args.slice(index, index + 2);
  // `mcp add` and `lsp install` are other commands.
  if (next.startsWith('-') || next === 'stdio') {
    if (Object.hasOwn(KINDS, subcommand)) return KINDS[subcommand];
    if (/^(?:language-?server|lsp-proxy)$/.test(subcommand)) return 'language-server';
    if (subcommand === 'server' && SERVES_LANGUAGE.test(stem)) return 'language-server';
  }
  const flags = ` ${args.map((arg) => arg.replaceAll(' ', '_')).join(' ')} `;
  const protocol = / --(?:stdio-)?(mcp|lsp|acp)(?:-(?:stdio|server|mode))? /.exec(flags)?.[1];
  return protocol ? KINDS[protocol] : / --(?:stdio|transport[ =]stdio) /.test(flags) ? 'server' : undefined;
}
