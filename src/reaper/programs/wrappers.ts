// Programs that only start another and wait for it.
import { posix } from 'node:path';
import { SHELL, stemOf, type Invocation } from './invocation';
import { findOperand, optionValue, type OptionSyntax } from './options';
import { isScriptFile, splitQuoted } from './words';

export interface Wrapping {
  /** The command that it says it runs, where that is certain. */
  words?: readonly string[];
  /** The first word is a package to fetch, not a file. */
  isPackage?: boolean;
}

interface WrapperSyntax extends OptionSyntax {
  name: RegExp;
  /** The subcommands after which a command follows. With any other it is a wrapper that does not say what it runs. */
  verbs?: readonly string[];
  isPackage?: boolean;
}

const NPM: OptionSyntax = {
  valued: /^(?:-[pw]|--(?:package|registry|prefix|cache|workspace|node-options|loglevel|userconfig))$/,
  switches: /^(?:-[yqs]|--(?:yes|no|quiet|silent|bun|offline|prefer-\w+|no-[\w-]+|ignore-[\w-]+))$/,
};
const UV: OptionSyntax = {
  valued:
    /^(?:-[pwi]|--(?:python|from|spec|with[\w-]*|directory|project|package|extra|group|env-file|(?:default-|extra-)?index(?:-url)?|cache-dir))$/,
  switches:
    /^(?:-[qvUn]|--(?:quiet|verbose|isolated|frozen|locked|offline|refresh|upgrade|active|script|native-tls|no-[a-z]+))$/,
};

const WRAPPERS: readonly WrapperSyntax[] = [
  { name: /^(?:npx|npx-cli|pnpx|bunx)$/, ...NPM, isPackage: true },
  { name: /^(?:npm|npm-cli|pnpm|yarn|bun)$/, ...NPM, verbs: ['exec', 'x', 'dlx'], isPackage: true },
  { name: /^uvx$/, ...UV, isPackage: true },
  { name: /^(?:uv|pipx|poetry|pdm)$/, ...UV, verbs: ['tool', 'uvx', 'run'], isPackage: true },
  // A macOS app may start its servers through `disclaimer`.
  { name: /^(?:env|nohup|setsid|disclaimer)$/, switches: /^-[fiw]$/ },
  { name: /^(?:timeout|nice|stdbuf|winpty)$/, verbs: [] },
];

/** Undefined for a program that is no wrapper. */
export function wrappingOf({ stem, args, form }: Invocation): Wrapping | undefined {
  const name = stem.toLowerCase();
  if (SHELL.test(name) && form === 'bare') return shellCommand(args, /^-[a-z]*c[a-z]*$/, `"'`);
  if (name === 'cmd') return shellCommand(args, /^\/c$/i, '"');
  if (name === 'powershell' || name === 'pwsh') return shellCommand(args, /^-(?:c|command|f|file)$/i, `"'`);

  const syntax = WRAPPERS.find((row) => row.name.test(name));
  if (!syntax || (name === 'bun' && /^(?:-[ep]|--eval|--print|test|repl|)$/.test(args[0] ?? ''))) return undefined;
  let index = findOperand(args, 0, syntax);
  const isVerb = (): boolean => index !== undefined && syntax.verbs?.includes(args[index] ?? '') === true;
  if (syntax.verbs && !isVerb()) return {};
  while (index !== undefined && isVerb()) index = findOperand(args, index + 1, syntax);
  if (index === undefined) return {};

  const [first = '', ...rest] = withoutAssignments(args.slice(index));
  const folder = optionValue(args.slice(0, index), /^--directory$/);
  const isFile = isScriptFile(first) || /^(?:[./\\]|[a-z]:)/i.test(first);
  const entry = isFile && folder && !posix.isAbsolute(first) ? `${folder}/${first}` : first;
  return { words: [entry, ...rest], isPackage: syntax.isPackage && !isFile };
}

/** A shell wraps when it is given a command, and says what it runs only when that is one simple command. */
function shellCommand(args: readonly string[], option: RegExp, quotes: '"' | `"'`): Wrapping | undefined {
  const index = args.findIndex((arg) => option.test(arg));
  if (index < 0 || args.some((arg) => /^-noexit$/i.test(arg))) return undefined;
  const rest = args.slice(index + 1);
  if (rest.some((word) => /[;&|<>`\n]|\$\(/.test(word))) return {};
  const [first = ''] = rest;
  const isOneString = rest.length === 1 || !isScriptFile(first);
  const words = withoutAssignments(isOneString ? [...splitQuoted(first, quotes), ...rest.slice(1)] : rest);
  return { words: stemOf(words[0] ?? '') === 'exec' ? words.slice(1) : words };
}

function withoutAssignments(words: readonly string[]): readonly string[] {
  const start = words.findIndex((word) => !/^\w+=(?!=)/.test(word));
  return start < 0 ? [] : words.slice(start);
}
