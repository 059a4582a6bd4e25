// The programs between a search and a kill, as far as they are used there.
import type { Tool } from '../types';
import { asLines, escapePattern, linesOf, patternOf, readOptions, wordsOf } from './common';

type Filter = (lines: string[], args: string[]) => string[] | undefined;

const grep: Filter = (lines, args) => {
  const { operands, has, all, value } = readOptions(
    args,
    'v=invert-match i=ignore-case E=extended-regexp P=perl-regexp F=fixed-strings w=word-regexp x=line-regexp o=only-matching q=quiet a s e:=regexp m:=max-count :=color =line-buffered',
  );
  const sources = has('regexp') ? all('regexp') : operands.splice(0, 1);
  if (operands.length > 0) return undefined;
  const isBasic = !has('extended-regexp') && !has('perl-regexp') && !has('fixed-strings');
  const either = sources
    .map(
      (source) =>
        patternOf(has('fixed-strings') ? escapePattern(source) : source.replace(/^(.*)\\K/, '(?<=$1)'), { isBasic })
          .source,
    )
    .join('|');
  const [before, after] = has('line-regexp') ? ['^', '$'] : has('word-regexp') ? ['(?<!\\w)', '(?!\\w)'] : ['', ''];
  const pattern = new RegExp(`${before}(?:${either})${after}`, has('ignore-case') ? 'gi' : 'g');
  const matching = lines
    .filter((line) => line.search(pattern) >= 0 !== has('invert-match'))
    .slice(0, Number(value('max-count') ?? Infinity));
  return has('only-matching') ? matching.flatMap((line) => line.match(pattern) ?? []) : matching;
};

const cut: Filter = (lines, args) => {
  const { value } = readOptions(args, 'd:=delimiter f:=fields');
  const [field, delimiter = '\t'] = [Number(value('fields')), value('delimiter')];
  return field > 0
    ? lines.map((line) => (line.includes(delimiter) ? (line.split(delimiter)[field - 1] ?? '') : line))
    : undefined;
};

const countIn = (args: readonly string[]): string | undefined =>
  args.length === 0 ? '10' : /^(?:-n ?|-)(\+?\d+)$/.exec(args.join(' '))?.[1];

const head: Filter = (lines, args) => (countIn(args) === undefined ? undefined : lines.slice(0, Number(countIn(args))));

const tail: Filter = (lines, args) => {
  const count = countIn(args);
  return count === undefined ? undefined : lines.slice(count.startsWith('+') ? Number(count) - 1 : -Number(count));
};

const tr: Filter = (lines, args) => {
  const { operands, has } = readOptions(args, 'd s');
  const [from = '', to = ''] = operands.map((set) => set.replace('\\n', '\n').replace('\\r', '\r'));
  const run = patternOf(`[${from}]${has('s') ? '+' : ''}`, { flags: 'g' });
  return to.length > 1
    ? undefined
    : linesOf(asLines(lines).replace(run, (found) => (has('d') ? '' : to || found.charAt(0))));
};

/** `1d`, and one substitution. */
const sed: Filter = (lines, args) => {
  const { operands, has } = readOptions(args, 'n E r e');
  if (operands.join() === '1d') return lines.slice(1);
  const [, , source, replacement = '', flags = ''] =
    /^s(\W)(.*?)(?<!\\)\1(.*?)(?<!\\)\1([gp]*)$/.exec(operands.join('\n')) ?? [];
  if (source === undefined) return undefined;
  const pattern = patternOf(source, { isBasic: !has('E') && !has('r'), flags: flags.replace('p', '') });
  return lines
    .filter((line) => !has('n') || line.search(pattern) >= 0)
    .map((line) => line.replace(pattern, replacement.replace(/\\(\d)/g, '$$$1')));
};

/** One rule, of tests joined by `&&` and a print of one field. */
const awk: Filter = (lines, args) => {
  const { operands, value } = readOptions(args, 'F:');
  const [, condition, printed = '0'] =
    /^([^{}]*)(?:\{\s*print\s*\(?\$(\d+|NF)\)?[\s;]*\}\s*)?$/.exec(operands.join('{')) ?? [];
  if (condition === undefined) return undefined;
  const separator = value('F');
  const tests = condition.split('&&').flatMap((test) => test.trim() || []);
  return lines.flatMap((line, index) => {
    const fields = separator ? line.split(separator.length > 1 ? patternOf(separator) : separator) : wordsOf(line);
    const fieldOf = (name: string): string =>
      (name === 'NR' ? String(index + 1) : name === 'NF' ? fields.at(-1) : [line, ...fields][Number(name)]) ?? '';
    return tests.every((test) => passes(test, fieldOf)) ? fieldOf(printed) : [];
  });
};

function passes(test: string, fieldOf: (name: string) => string): boolean {
  const [, name = '0', negation, source] = /^(?:\$(\d+|NF)\s*)?(!?)~?\s*\/(.*)\/$/.exec(test) ?? [];
  if (source !== undefined) return patternOf(source).test(fieldOf(name)) !== (negation === '!');
  const [, field, operator, wanted = ''] = /^(?:\$|(?=NR))(\d+|NF|NR)\s*(==|!=|>)\s*("[^"]*"|\d+)$/.exec(test) ?? [];
  if (field === undefined) throw new Error('Not imitated');
  return operator === '>'
    ? Number(fieldOf(field)) > Number(wanted)
    : (fieldOf(field) === wanted.replaceAll('"', '')) === (operator === '==');
}

const findstr: Filter = (lines, args) => {
  const words = args
    .filter((arg) => !/^\/+[ivr]$/i.test(arg))
    .flatMap(wordsOf)
    .map((word) => word.toLowerCase());
  const isInverse = args.some((arg) => /^\/+v$/i.test(arg));
  return lines.filter((line) => words.some((word) => line.toLowerCase().includes(word)) !== isInverse);
};

const ALL: Record<string, Filter> = {
  ...{ grep, cut, head, tail, tr, sed, awk, gawk: awk, findstr },
  egrep: (lines, args) => grep(lines, ['-E', ...args]),
  rg: (lines, args) => grep(lines, ['-E', ...args]),
  fgrep: (lines, args) => grep(lines, ['-F', ...args]),
  cat: (lines, args) => (args.length === 0 ? lines : undefined),
  tee: (lines) => lines,
  uniq: (lines, args) => (args.length === 0 ? lines.filter((line, index) => line !== lines[index - 1]) : undefined),
  sort(lines, args) {
    const { has, operands } = readOptions(args, 'u n r');
    const sorted = (has('u') ? [...new Set(lines)] : lines).toSorted((a, b) =>
      has('n') ? parseFloat(a) - parseFloat(b) : a < b ? -1 : 1,
    );
    return operands.length > 0 ? undefined : has('r') ? sorted.reverse() : sorted;
  },
};

export const FILTERS = Object.fromEntries(
  Object.entries(ALL).map(([name, filter]): [string, Tool] => [
    name,
    ({ args, input }) => {
      const lines = input === undefined ? undefined : filter(linesOf(input), args);
      return lines && asLines(lines);
    },
  ]),
);
