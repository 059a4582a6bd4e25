// What a shell does by itself, and the few programs that only print what is known anyway.
import { asLines, linesOf, ownName, wordsOf } from './tools/common';
import type { Input, Result, Shell } from './types';
import { numbersFrom } from './words';

export const NOTHING: Result = { output: { text: '' }, isSuccess: true };

type Builtin = (words: string[], around: { shell: Shell; input: Input; isFound: boolean }) => Result | undefined;

const printing = (text: string, isFound: boolean): Result => ({ output: { text, isFound }, isSuccess: true });

const test: Builtin = (words) => {
  const isSuccess = compare(words.at(-1) === ']' ? words.slice(0, -1) : words);
  return isSuccess === undefined ? undefined : { ...NOTHING, isSuccess };
};

/** The tests of strings and numbers. Those of files are not known. */
export function compare([first = '', operator, second, ...more]: readonly string[]): boolean | undefined {
  if (first === '!' && operator !== undefined) {
    const inner = compare([operator, second, ...more].filter((word) => word !== undefined));
    return inner === undefined ? undefined : !inner;
  }
  if (operator === undefined) return first !== '' && first !== '-z';
  if (second === undefined) {
    return first === '-n' || first === '-z' ? (operator === '') === (first === '-z') : undefined;
  }
  const [isSame, difference] = [first === second, Number(first) - Number(second)];
  const answers: Partial<Record<string, boolean>> = {
    '=': isSame,
    '==': isSame,
    '!=': !isSame,
    '-eq': isSame,
    '-ne': !isSame,
    '-gt': difference > 0,
    '-lt': difference < 0,
  };
  return more.length > 0 ? undefined : answers[operator];
}

const read: Builtin = (words, { shell, input }) => {
  const names = words.filter((word) => /^\w+$/.test(word));
  const { rest } = input;
  const [line, ...others] = linesOf(rest?.text ?? '');
  const fields = wordsOf(line ?? '');
  for (const [index, name] of names.entries()) {
    const text = index === names.length - 1 ? fields.slice(index).join(' ') : (fields[index] ?? '');
    shell.variables.set(name, rest && { ...rest, text });
  }
  input.rest = rest && { ...rest, text: asLines(others) };
  return { ...NOTHING, isSuccess: rest && line !== undefined };
};

export const BUILTINS = new Map<string, Builtin>([
  [
    'echo',
    (words, { isFound }) =>
      printing(`${words.filter((word, index) => index > 0 || !/^-[ne]$/.test(word)).join(' ')}\n`, isFound),
  ],
  [
    'printf',
    ([format = '', ...words], { isFound }) =>
      /^%[sd](?:\\n| )?$/.test(format) ? printing(asLines(words), isFound) : undefined,
  ],
  [
    'seq',
    (words) =>
      words.length === 2 ? printing(asLines(numbersFrom(Number(words[0]), Number(words[1]))), false) : undefined,
  ],
  ['whoami', () => printing(ownName(), false)],
  [
    'id',
    (words, { shell }) =>
      ({ '-u': printing(shell.machine.table.snapshot.user, false), '-un': printing(ownName(), false) })[words.join()],
  ],
  ['false', () => ({ ...NOTHING, isSuccess: false })],
  ['test', test],
  ['[', test],
  ['read', read],
]);
