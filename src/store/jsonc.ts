// Files that people edit: JSON with comments and trailing commas, whose faults are reported by line.
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';

/** An empty file reads as an empty object. Throws an InputError that names the file, the line and the fault. */
export function parseJsonc<T>(text: string, file: string, schema: v.GenericSchema<unknown, T>): T {
  const failure = (node: { offset: number } | undefined, problem: string): InputError =>
    new InputError(`${file}, line ${text.slice(0, node?.offset ?? 0).split(/\r\n?|\n/).length}: ${cleanText(problem)}`);

  const errors: ParseError[] = [];
  let root: Node | undefined;
  let value: unknown;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    value = root ? getNodeValue(root) : {};
  } catch {
    throw failure(undefined, 'nested too deeply');
  }
  if (errors[0]) throw failure(errors[0], inWords(printParseErrorCode(errors[0].error)));
  if (root && root.type !== 'object') throw failure(root, 'the file must hold an object');

  // The second of two `protect` lists would silently replace the first.
  const repeated = root && findRepeatedKey(root);
  if (repeated) throw failure(repeated, `"${String(repeated.value)}" is given twice`);

  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const location = (issue.path ?? []).map(({ key }) => key) as JSONPath;
  const node = root && findNodeAtLocation(root, location);
  const problem = issue.expected === 'never' ? 'is not a known setting' : node ? issue.message : 'is missing';
  throw failure(
    node ?? (root && findNodeAtLocation(root, location.slice(0, -1))),
    `"${location.join('.')}" ${problem}`,
  );
}

function findRepeatedKey(root: Node): Node | undefined {
  const objects = [root];
  for (const object of objects) {
    const seen = new Set<unknown>();
    for (const [key, value] of (object.children ?? []).map((property) => property.children ?? [])) {
      if (seen.has(key?.value)) return key;
      seen.add(key?.value);
      if (value?.type === 'object') objects.push(value);
    }
  }
  return undefined;
}

/** "CommaExpected" to "comma expected". */
const inWords = (code: string): string => code.replace(/\B[A-Z](?=[a-z])/g, ' $&').toLowerCase();
