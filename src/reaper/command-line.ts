// A process's command as a person would type it.
import type { ProcessInfo } from '../platform/types';
import { cleanText } from '../text/clean';
import { hideSecretArguments, redact } from '../text/redact';
import { quoteWord } from '../text/shell';
import { SHELL } from './programs/invocation';
import type { Program } from './programs/program';
import type { ProcessView } from './report';

const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]`;
/** An agent's tool shell restores its environment and then evaluates the command, which it has quoted as one word. */
const EVALUATED = new RegExp(String.raw`^(?:source|\.) [^]*? && eval (?!"\$\()((?:${QUOTED}|[^\s'"\\])+)`);
const PIECES = new RegExp(QUOTED, 'g');
/** Several commands, as opposed to one with its redirections. */
const SEPARATOR = /[;|\n]|(?<![<>])&(?!>)/;

export function commandLineOf(info: ProcessInfo, program: Program): Pick<ProcessView, 'commandLine' | 'isScript'> {
  const script = scriptOf(info, program);
  if (script === undefined) return { commandLine: quotedOf(info) };
  const evaluated = EVALUATED.exec(script)?.[1];
  const asked = (evaluated?.replace(PIECES, unquote) ?? script).trim();
  return { commandLine: cleanText(asked), isScript: SEPARATOR.test(asked.replace(PIECES, '')) || undefined };
}

function quotedOf({ argv = [] }: ProcessInfo): string | undefined {
  const words = hideSecretArguments(argv);
  const [plain, quoted] = [words.join(' '), words.map(quoteWord).join(' ')];
  // A program that has set its title has one argument, with spaces in it. And quotes could disguise a secret's shape.
  return words.length > 1 && quoted !== plain && redact(plain) === plain ? cleanText(quoted) : undefined;
}

/** What a shell was given with -c, unless arguments follow that it may refer to. */
function scriptOf({ argv, command }: ProcessInfo, { role, invocation }: Program): string | undefined {
  if (role !== 'wrapper' || !SHELL.test(invocation.stem)) return undefined;
  if (argv) {
    const operands = argv
      .slice(argv.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) + 1)
      .filter((word) => word !== '-l');
    return operands.length === 1 ? operands[0] : undefined;
  }
  const text = / -[a-z]*c[a-z]* (?:-l )?([^]+)$/.exec(command)?.[1];
  // Windows keeps the quotes around it.
  return text?.replace(/^"((?:[^"\\]|\\[^])*)"$/, (_, inner: string) => inner.replaceAll('\\"', '"'));
}

function unquote(piece: string): string {
  if (piece.startsWith('\\')) return piece.slice(1);
  return piece.startsWith("'") ? piece.slice(1, -1) : piece.slice(1, -1).replace(/\\([$`"\\])/g, '$1');
}
