// What one simple command would do, given its words.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import { BUILTINS, NOTHING } from './builtins';
import { commandsOfXargs, launchedAt, scriptFor } from './launchers';
import { BY_NAME } from './tools/by-name';
import { BY_PORT } from './tools/by-port';
import { numbersIn } from './tools/common';
import { FILTERS } from './tools/filters';
import { targetsOfKill } from './tools/kill';
import { ps } from './tools/ps';
import { WINDOWS } from './tools/windows';
import type { Hit, Input, Result, Shell, Text } from './types';
import { joinTexts } from './words';

const FINDERS = { ...BY_NAME, ...BY_PORT, ...WINDOWS, ps };
const TOOLS = new Map(Object.entries({ ...FINDERS, ...FILTERS }));
const SILENT = /^(?:true|:|cd|sleep|wait|set|unset|disown|trap)$/;
/** These succeed if they print anything. */
const SEARCHES = /^(?:pgrep|pidof|lsof|fuser|[ef]?grep|rg|findstr|ps)$/;

export function runCommand(
  shell: Shell,
  [program, ...args]: readonly (Text | undefined)[],
  input: Input,
  isRoot = false,
): Result {
  const name = posix
    .basename(program?.text ?? '')
    .replace(/\.exe$|@[\w.]+$/i, '')
    .toLowerCase();
  const known = args.filter((arg) => arg !== undefined);
  const { snapshot } = shell.machine.table;
  function note(hits: readonly Hit[]): void {
    const reaches = ({ user }: ProcessInfo): boolean => isRoot || user === snapshot.user || snapshot.user === '0';
    if (!shell.isInDoubt) for (const hit of hits) if (reaches(hit.info)) shell.hits.push(hit);
  }

  // Under WSL, a program of Windows sees none of our processes.
  if (/\.exe$/i.test(program?.text ?? '') && !snapshot.capabilities.hasWindowsQuoting) return {};
  if (SILENT.test(name)) return NOTHING;
  // In PowerShell it is another name for Stop-Process.
  if (
    name === 'kill' &&
    ((args.length === 0 && snapshot.capabilities.hasWindowsQuoting) ||
      known.some(({ text }) => /^-(?:id|name|force)$/i.test(text)))
  ) {
    return runCommand(shell, [{ text: 'stop-process' }, ...args], input, isRoot);
  }
  if (name === 'kill') {
    note(targetsOfKill(known, shell.machine));
    return NOTHING;
  }
  const words = args.map((arg) => arg?.text ?? '');
  const at = launchedAt(name, words);
  if (at !== undefined) return runCommand(shell, args.slice(at), input, isRoot || name === 'sudo' || name === 'doas');

  const result = known.length === args.length ? runKnown(shell, name, known, input, { isRoot, note }) : undefined;
  if (!result && name !== 'echo' && name !== 'printf' && known.some(({ isFound }) => isFound)) shell.isInDoubt = true;
  return result ?? {};
}

function runKnown(
  shell: Shell,
  name: string,
  args: Text[],
  input: Input,
  caller: { isRoot: boolean; note(hits: Hit[]): void },
): Result | undefined {
  const words = args.map(({ text }) => text);
  const isFound = args.some((arg) => arg.isFound);
  const builtin = BUILTINS.get(name);
  if (builtin) return builtin(words, { shell, input, isFound });

  const inner = scriptFor(name, words);
  const script = inner && (inner.script ?? input.rest?.text);
  if (inner && script !== undefined) {
    const before = shell.hits.length;
    const result = shell.runScript(
      script,
      inner.script === undefined ? {} : input,
      args.slice(inner.parametersAt ?? Infinity),
    );
    // A PID that was put into the script's text is not spelt out by anybody.
    if (isFound) for (const hit of shell.hits.slice(before)) hit.isLiteral = false;
    return result;
  }
  if (name === 'xargs') {
    const results =
      input.rest &&
      commandsOfXargs(args, input.rest).map((command) =>
        withoutDoubt(shell, () => runCommand(shell, command, {}, caller.isRoot)),
      );
    return { output: results && joinTexts(results.map(({ output }) => output)) };
  }

  const tool = TOOLS.get(name);
  const isSpelt = ({ pid }: ProcessInfo): boolean =>
    name in WINDOWS && args.some((arg) => !arg.isFound && numbersIn(arg.text).includes(pid));
  let hasHit = false as boolean;
  function hit(processes: readonly ProcessInfo[]): void {
    hasHit = true;
    const isLiteral = processes.some(isSpelt);
    caller.note(processes.map((info) => ({ info, isLiteral })));
  }
  const text = attempt(() => tool?.({ args: words, input: input.rest?.text, machine: shell.machine, hit }));
  if (text === undefined) return hasHit ? {} : undefined;
  const rows = name === 'ps' ? text.replace(/^[A-Z ]+\n/, '') : text;
  return {
    output: { text, isFound: name in FINDERS || input.rest?.isFound },
    isSuccess: !SEARCHES.test(name) || rows !== '',
  };
}

/** A doubt about one process says nothing of the next. */
export function withoutDoubt<T>(shell: Shell, run: () => T): T {
  const { isInDoubt } = shell;
  try {
    return run();
  } finally {
    shell.isInDoubt = isInDoubt;
  }
}

/** An option or a pattern that is not imitated throws. */
function attempt(run: () => string | undefined): string | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}
