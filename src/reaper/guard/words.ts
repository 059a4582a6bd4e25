// What the words of a command expand to. Undefined stands for whatever is not known.
import type { Word, WordPart } from 'unbash';
import { wordsOf } from './tools/common';
import type { Scope, Text } from './types';

export function joinTexts(texts: readonly (Text | undefined)[], separator = ''): Text | undefined {
  const known = texts.filter((text) => text !== undefined);
  if (known.length < texts.length) return undefined;
  return { text: known.map(({ text }) => text).join(separator), isFound: known.some(({ isFound }) => isFound) };
}

/** As one word, like the value of an assignment. */
export const expandWhole = (word: Pick<Word, 'parts'> & { value: string }, scope: Scope): Text | undefined =>
  word.parts ? joinTexts(word.parts.map((part) => expandPart(part, scope))) : { text: word.value };

/** What an expansion outside quotes gives is split into words, and so is `"$@"` or a whole array. */
export function expand(word: Word, scope: Scope): (Text | undefined)[] {
  const range = /^\{(\d{1,5})\.\.(\d{1,5})\}$/.exec(word.text);
  if (range) return numbersFrom(Number(range[1]), Number(range[2])).map((number) => ({ text: String(number) }));
  const whole = expandWhole(word, scope);
  const isSplit =
    word.parts?.some(({ type }) => type.endsWith('Expansion')) === true || /^"\$(?:@|\{\w+\[@\]\})"$/.test(word.text);
  return whole && isSplit ? wordsOf(whole.text).map((text) => ({ ...whole, text })) : [whole];
}

const MAX_RANGE = 200;

export const numbersFrom = (first: number, last: number): number[] =>
  Array.from({ length: Math.min(MAX_RANGE, last - first + 1) }, (_, index) => first + index);

function expandPart(part: WordPart, scope: Scope): Text | undefined {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return { text: part.value };
    case 'DoubleQuoted':
      return joinTexts(part.parts.map((inner) => expandPart(inner, scope)));
    case 'SimpleExpansion':
      return scope.variables.get(part.text.slice(1));
    case 'ParameterExpansion': {
      const value = scope.variables.get(part.parameter);
      const isWhole = !part.prefix && (!part.index || /^[@*]$/.test(part.index.text));
      if (part.operation?.type !== 'Default') return isWhole && !part.operation ? value : undefined;
      const isFallback = /[-=]/.test(part.operation.operator);
      return isWhole && isFallback
        ? value?.text === ''
          ? expandWhole(part.operation.operand, scope)
          : value
        : undefined;
    }
    case 'CommandExpansion': {
      const output = part.script && scope.capture(part.script);
      return output && { ...output, text: output.text.trimEnd() };
    }
    case 'BraceExpansion':
      return part.text === '{}' ? part : undefined;
    default:
      return undefined;
  }
}
