// The programs that run another on this machine. `ssh`, `docker exec` and their like are not among them.
import { quoteWord } from '../../text/shell';
import { SHELL } from '../programs/invocation';
import { findOperand } from '../programs/options';
import { linesOf, wordsOf } from './tools/common';
import type { Text } from './types';

/** With the options that take a value, and how many other words come before the command. */
const LAUNCHERS: Partial<Record<string, { valued?: RegExp; operands?: number }>> = {
  sudo: { valued: /^-[ugCDhpRT]$/ },
  doas: { valued: /^-u$/ },
  env: { valued: /^-[uC]$/ },
  nice: { valued: /^-n$/ },
  timeout: { valued: /^-[sk]$/, operands: 1 },
  npx: { valued: /^(?:-p|--package)$/ },
  ...Object.fromEntries(
    ['command', 'builtin', 'exec', 'nohup', 'setsid', 'time', 'busybox', 'bunx', 'pnpx'].map((name) => [name, {}]),
  ),
};
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;

/** Where the command that it runs begins among its arguments. Undefined for any other program. */
export function launchedAt(name: string, args: readonly string[]): number | undefined {
  if (PACKAGE_MANAGER.test(name)) return packageAt(args);
  const launcher = LAUNCHERS[name];
  // `command -v kill` only asks about it.
  const first =
    launcher && findOperand(args, 0, { valued: launcher.valued, final: name === 'command' ? /^-[vV]$/ : undefined });
  if (first === undefined) return undefined;
  const at = args.findIndex((arg, index) => index >= first + (launcher?.operands ?? 0) && !/^\w+=/.test(arg));
  return at < 0 ? undefined : at;
}

function packageAt(args: readonly string[]): number | undefined {
  const at = findOperand(args, /^(?:dlx|exec|x)$/.test(args[0] ?? '') ? 1 : 0, {});
  return /^kill-?port/.test(args[at ?? NaN] ?? '') ? at : undefined;
}

/** The script that a shell is given on its command line, with its positional parameters. `script` is absent where it reads its input. */
export function scriptFor(
  name: string,
  args: readonly string[],
): { script?: string; parametersAt?: number } | undefined {
  if (name === 'eval') return { script: args.join(' ') };
  if (/^(?:powershell|pwsh|cmd)$/.test(name)) {
    const at = args.findIndex((arg) => /^(?:\/+c|-c|-command)$/i.test(arg));
    const words = args.slice(at + 1);
    return at < 0
      ? undefined
      : { script: name === 'cmd' && words.length > 1 ? words.map(quoteWord).join(' ') : words.join(' ') };
  }
  if (!SHELL.test(name)) return undefined;
  const at = findOperand(args, 0, { valued: /^-\w*o$/ });
  if (at === undefined) return args.some((arg) => /^-\w*n/.test(arg)) ? undefined : {};
  return args.slice(0, at).some((arg) => /^-[a-z]*c/.test(arg))
    ? { script: args[at], parametersAt: at + 1 }
    : undefined;
}

/** The commands that `xargs` would run. */
export function commandsOfXargs(args: readonly Text[], input: Text): Text[][] {
  const words = args.map(({ text }) => text);
  const at = findOperand(words, 0, { valued: /^-[InPLdJ]$/ }) ?? args.length;
  const command = at < args.length ? args.slice(at) : [{ text: 'echo' }];
  const options = words.slice(0, at).join(' ');
  const placeholder =
    /(?:^| )-\w*[IJ] ?(\S+)/.exec(options)?.[1] ?? (/(?:^| )-i(?: |$)/.test(options) ? '{}' : undefined);
  if (placeholder !== undefined) {
    return linesOf(input.text).map((line) =>
      command.map((word) =>
        word.text.includes(placeholder) ? { ...input, text: word.text.replaceAll(placeholder, line.trim()) } : word,
      ),
    );
  }
  const items = wordsOf(input.text).map((text) => ({ ...input, text }));
  return /-[nL] ?1\b/.test(options)
    ? items.map((item) => [...command, item])
    : items.length > 0
      ? [[...command, ...items]]
      : [];
}
