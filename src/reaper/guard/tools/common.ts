import os from 'node:os';
import { posix } from 'node:path';
import { parseArgs } from 'node:util';
import type { ProcessInfo } from '../../../platform/types';
import type { Machine } from '../types';

const SIGNAL =
  /^-(?:\d+|(?:SIG)?(?:HUP|INT|QUIT|ABRT|KILL|TERM|STOP|TSTP|CONT|USR[12]|WINCH|SEGV|ALRM|PIPE|CHLD|URG))$/i;
const HARMLESS = /^-?(?:0|(?:SIG)?(?:CONT|WINCH|CHLD|URG))$/i;
const CLASSES: Partial<Record<string, string>> = {
  space: '\\s',
  blank: ' \\t',
  digit: '\\d',
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z\\d',
  upper: 'A-Z',
  lower: 'a-z',
};

export const linesOf = (text: string): string[] =>
  text.split('\n').slice(0, text.endsWith('\n') || text === '' ? -1 : undefined);
export const asLines = (lines: readonly (string | number)[]): string => lines.map((line) => `${line}\n`).join('');
export const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);
export const numbersIn = (list = ''): number[] =>
  list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);

/** `syntax` is like "f=full x u:=euid": each option's letter, a colon if it takes a value, and its long name. Throws at any other. */
export function readOptions(args: readonly string[], syntax: string) {
  const specs = wordsOf(syntax).map((spec) => /^(\w?)(:?)=?(.*)$/.exec(spec) ?? []);
  const options = Object.fromEntries(
    specs.map(([, short = '', valued, long = '']) => [
      long || short,
      { type: valued ? 'string' : 'boolean', multiple: true, ...(short && { short }) } as const,
    ]),
  );
  const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true });
  const all = (name: string): string[] => (values[name] ?? []).map(String);
  return {
    operands: positionals,
    all,
    has: (name: string): boolean => name in values,
    value: (name: string) => all(name).at(-1),
  };
}

/** Takes the signal out of a command such as `pkill -9 node`. `option` matches what names one in the next word. */
export function readSignal(args: readonly string[], option = /^--signal$/): { rest: string[]; isHarmless: boolean } {
  const words = args.flatMap((arg) => (arg.startsWith('--signal=') ? arg.split('=') : arg));
  const at = words.findIndex((word) => SIGNAL.test(word) || option.test(word));
  const taken =
    at < 0 || words.slice(0, at).includes('--') ? [] : words.splice(at, SIGNAL.test(words[at] ?? '') ? 1 : 2);
  return { rest: words, isHarmless: HARMLESS.test(taken.at(-1) ?? '') };
}

/** A POSIX pattern. In a basic one, the operators are those that have a backslash. */
export function patternOf(source: string, { isBasic = false, flags = '' } = {}): RegExp {
  const extended = isBasic
    ? source.replace(/\[\^?\]?[^\]]*\]|\\?[(){}|+?]|\\./g, (part) =>
        /^\\[(){}|+?]$/.test(part) ? part.slice(1) : part.length === 1 ? `\\${part}` : part,
      )
    : source;
  return new RegExp(
    extended.replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole).replace(/\\[<>]/g, '\\b'),
    flags,
  );
}

export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const firstWordOf = ({ table }: Machine, info: ProcessInfo): string =>
  info.argv?.[0] ?? table.programOf(info).invocation.executable;

export const commOf = (machine: Machine, info: ProcessInfo): string =>
  info.comm ?? posix.basename(firstWordOf(machine, info));

/** By number or by name. Of other users, only root's name is known. */
export function isUser({ table: { snapshot } }: Machine, { user }: ProcessInfo, names: string): boolean {
  return names
    .split(',')
    .some((name) => name === user || user === (name === 'root' ? '0' : name === ownName() ? snapshot.user : ''));
}

export const ownName = (): string => process.env.USER ?? process.env.LOGNAME ?? os.userInfo().username;
