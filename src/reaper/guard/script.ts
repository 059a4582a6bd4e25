// Follows a script as a shell would. Where it is not known which way a condition goes, both ways are followed.
import { parse, type Assignment, type Command, type Redirection, type SyntaxNode, type TestExpression } from 'unbash';
import { compare, NOTHING } from './builtins';
import { runCommand, withoutDoubt } from './commands';
import { fromPowerShell } from './tools/windows';
import type { Hit, Input, Machine, Result, Shell, Text } from './types';
import { expand, expandWhole, joinTexts } from './words';

const MAX_DEPTH = 20;

interface Walk extends Shell {
  functions: Map<string, SyntaxNode>;
  depth: number;
  /** Set by `continue`, `break`, `return` and `exit`, until whatever they leave is left. */
  leaving?: string;
}

/** Whom a script would signal. It has no time limit of its own. */
export function hitsOf(script: string, machine: Machine, variables: Readonly<Record<string, string>> = {}): Hit[] {
  const walk: Walk = {
    machine,
    hits: [],
    isInDoubt: false,
    variables: new Map(Object.entries(variables).map(([name, text]) => [name, { text }])),
    functions: new Map(),
    depth: 0,
    capture: (inner) => inSubshell(walk, () => run(walk, inner, {})).output,
    runScript: (text, input, parameters = []) =>
      inSubshell(walk, () => withParameters(walk, parameters, () => run(walk, parse(fromPowerShell(text)), input))),
  };
  walk.runScript(script, {});
  return walk.hits;
}

function inSubshell(walk: Walk, work: () => Result): Result {
  const result = work();
  walk.leaving = undefined;
  return result;
}

/** The first is $0. */
function withParameters(walk: Walk, parameters: readonly (Text | undefined)[], work: () => Result): Result {
  if (walk.depth >= MAX_DEPTH) return {};
  for (const [index, value] of parameters.entries()) walk.variables.set(String(index), value);
  for (const name of parameters.length > 0 ? ['@', '*'] : []) {
    walk.variables.set(name, joinTexts(parameters.slice(1), ' '));
  }
  walk.depth += 1;
  const result = work();
  walk.depth -= 1;
  return result;
}

const together = (results: readonly Result[]): Result => ({
  output: joinTexts(results.map(({ output }) => output)),
  isSuccess: results.length === 0 || results.at(-1)?.isSuccess,
});

function run(walk: Walk, node: SyntaxNode, input: Input): Result {
  if (walk.leaving) return NOTHING;
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return together(node.commands.map((each) => run(walk, each, input)));
    case 'Statement':
      return run(walk, node.command, input);
    case 'Subshell':
      return inSubshell(walk, () => run(walk, node.body, input));
    case 'BraceGroup':
      return run(walk, node.body, input);
    case 'Redirected':
      return run(walk, node.command, inputOf(walk, node.redirects) ?? input);
    case 'Pipeline': {
      const last =
        node.commands.reduce<Result | undefined>(
          (before, each) => inSubshell(walk, () => run(walk, each, before ? { rest: before.output } : input)),
          undefined,
        ) ?? {};
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      return isNegated && last.isSuccess !== undefined ? { ...last, isSuccess: !last.isSuccess } : last;
    }
    case 'AndOr':
      return node.commands.reduce<Result>((before, each, index) => {
        const needs = node.operators[index - 1] !== '||';
        if (before.isSuccess === !needs) return before;
        const next = branch(walk, before.isSuccess !== undefined, () => run(walk, each, input));
        const isKnown = before.isSuccess !== undefined || next.isSuccess === !needs;
        return { ...together([before, next]), isSuccess: isKnown ? next.isSuccess : undefined };
      }, NOTHING);
    case 'If':
      return runIf(walk, [node, ...node.elif], node.else, input);
    case 'For': {
      const items = node.wordlist?.flatMap((word) => expand(word, walk)) ?? [undefined];
      return loop(
        walk,
        node.body,
        input,
        (turn) => turn < items.length && !!walk.variables.set(node.name.value, items[turn]),
      );
    }
    case 'While':
      return loop(walk, node.body, input, (turn) => {
        const before = input.rest;
        const { isSuccess } = run(walk, node.clause, input);
        // Only reading makes one turn differ from the last.
        return isSuccess !== (node.kind === 'until') && (turn === 0 || input.rest !== before);
      });
    case 'ArithmeticFor':
      return loop(walk, node.body, input, (turn) => turn === 0);
    case 'Case':
      walk.isInDoubt ||= expandWhole(node.word, walk)?.isFound === true;
      return {
        output: together(node.items.map(({ body }) => branch(walk, false, () => run(walk, body, input)))).output,
      };
    case 'Function':
      walk.functions.set(node.name.value, node.body);
      return NOTHING;
    case 'TestCommand':
      return { ...NOTHING, isSuccess: evaluate(walk, node.expression) };
    case 'Command':
      return runSimple(walk, node, input);
    default:
      return {};
  }
}

/** One that may not be taken does not end what comes after it. */
function branch(walk: Walk, isSure: boolean, work: () => Result): Result {
  const result = work();
  if (!isSure) walk.leaving = undefined;
  return result;
}

function runIf(
  walk: Walk,
  [first, ...others]: readonly { clause: SyntaxNode; then: SyntaxNode }[],
  otherwise: SyntaxNode | undefined,
  input: Input,
): Result {
  if (!first) return otherwise ? run(walk, otherwise, input) : NOTHING;
  const { isSuccess } = run(walk, first.clause, input);
  const ways = [
    isSuccess !== false && (() => run(walk, first.then, input)),
    isSuccess !== true && (() => runIf(walk, others, otherwise, input)),
  ].flatMap((way) => (way ? branch(walk, isSuccess !== undefined, way) : []));
  return isSuccess === undefined ? {} : together(ways);
}

function loop(walk: Walk, body: SyntaxNode, input: Input, begins: (turn: number) => boolean): Result {
  const results: Result[] = [];
  for (let turn = 0; !walk.leaving && begins(turn); turn += 1) {
    // What a turn in doubt prints may be for only some of the processes.
    results.push(withoutDoubt(walk, () => ((result) => (walk.isInDoubt ? {} : result))(run(walk, body, input))));
    if (walk.leaving === 'continue') walk.leaving = undefined;
  }
  if (walk.leaving === 'break') walk.leaving = undefined;
  return together(results);
}

/** Within [[ ]], where `==` matches a glob. */
function evaluate(walk: Walk, test: TestExpression): boolean | undefined {
  if (test.type === 'TestGroup') return evaluate(walk, test.expression);
  if (test.type === 'TestNot') {
    const inner = evaluate(walk, test.operand);
    return inner === undefined ? undefined : inner === (test.negations.length % 2 === 0);
  }
  if (test.type === 'TestLogical') {
    const [answers, deciding] = [test.operands.map((each) => evaluate(walk, each)), test.operator === '||'];
    return answers.includes(deciding) ? deciding : answers.includes(undefined) ? undefined : !deciding;
  }
  const operands = (test.type === 'TestUnary' ? [test.operand] : [test.left, test.right]).map((word) =>
    expandWhole(word, walk),
  );
  const words = operands.flatMap((operand) => operand?.text ?? []);
  const isPlain = words.length === operands.length && !/[*?[]/.test(words[1] ?? '');
  const answer = isPlain ? compare(words.toSpliced(words.length - 1, 0, test.operator)) : undefined;
  walk.isInDoubt ||= answer === undefined && operands.some((operand) => operand?.isFound);
  return answer;
}

/** Undefined where no redirection is of standard input. */
function inputOf(walk: Walk, redirects: readonly Redirection[]): Input | undefined {
  const last = redirects.findLast(({ operator }) => operator.startsWith('<'));
  if (last?.type === 'HereDoc') return { rest: expandWhole({ ...last.body, value: last.body.text }, walk) };
  const target = last?.target;
  const [part] = target?.parts ?? [];
  if (last?.type === 'HereString') return { rest: target && expandWhole(target, walk) };
  if (part?.type === 'ProcessSubstitution') return { rest: part.script && walk.capture(part.script) };
  // A file about a process, such as its command line in /proc.
  if (target && expandWhole(target, walk)?.isFound) walk.isInDoubt = true;
  return last && {};
}

function assign(walk: Walk, { name, value, append }: Assignment): void {
  const given =
    value.type === 'ArrayValue'
      ? joinTexts(
          value.elements.flatMap((word) => expand(word, walk)),
          ' ',
        )
      : expandWhole(value, walk);
  walk.variables.set(name, append ? joinTexts([walk.variables.get(name), given], ' ') : given);
}

function runSimple(walk: Walk, { name, prefix, args, redirects }: Command, piped: Input): Result {
  for (const each of [...prefix, ...args]) if (each.type === 'Assignment') assign(walk, each);
  const words = [name ?? [], args].flat().flatMap((word) => (word.type === 'Word' ? expand(word, walk) : []));
  const input = inputOf(walk, redirects) ?? piped;
  const program = words[0]?.text ?? '';
  if (!name) return { output: NOTHING.output };
  if (/^(?:continue|break|return|exit)$/.test(program)) walk.leaving = program;
  if (walk.leaving !== undefined || /^(?:export|local|declare|readonly|typeset)$/.test(program)) return NOTHING;
  const body = walk.functions.get(program);
  const result = body
    ? inSubshell(walk, () => withParameters(walk, words, () => run(walk, body, input)))
    : runCommand(walk, words, input);
  const isSilenced = redirects.some(
    ({ operator, descriptor }) =>
      /^&?>>?$/.test(operator) && (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1),
  );
  return isSilenced ? { ...result, output: NOTHING.output } : result;
}
