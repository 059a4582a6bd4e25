export interface OptionSyntax {
  /** Options whose value is the next word. */
  valued?: Pick<RegExp, 'test'>;
  /** Where given, an option that is neither valued nor one of these makes the operand unknowable. */
  switches?: RegExp;
  /** Options after which there is no operand, such as `node -e`. */
  final?: RegExp;
}

/** The index of the first word from `start` that is neither an option nor an option's value. */
export function findOperand(words: readonly string[], start: number, syntax: OptionSyntax): number | undefined {
  for (let index = start; index < words.length; index += 1) {
    const word = words[index] ?? '';
    if (word === '--') return index + 1 < words.length ? index + 1 : undefined;
    if (!word.startsWith('-')) return index;
    if (word === '-' || syntax.final?.test(word)) return undefined;
    if (syntax.valued?.test(word)) index += 1;
    else if (syntax.switches && !word.includes('=') && !syntax.switches.test(word)) return undefined;
  }
  return undefined;
}

/** The value of `--name value` or `--name=value`. */
export function optionValue(args: readonly string[], name: RegExp): string | undefined {
  const index = args.findIndex((arg) => name.test(arg.split('=', 1)[0] ?? ''));
  const arg = args[index];
  if (arg === undefined) return undefined;
  return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : args[index + 1];
}
