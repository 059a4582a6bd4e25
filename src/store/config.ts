import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { cleanText } from '../text/clean';
import { InputError, messageOf } from '../text/errors';
import { configSchema, type Config } from './config-schema';
import { readText } from './files';
import type { Paths } from './paths';

export type { Config };

const MAX_CONFIG_BYTES = 256_000;

/** The defaults where there is no file. Throws an InputError that names the line where the file is wrong. */
export const loadConfig = (paths: Paths): Config => parseConfig(readConfigText(paths) ?? '', paths.config);

export function readConfigText(paths: Paths): string | undefined {
  try {
    return readText(paths.config, MAX_CONFIG_BYTES);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${paths.config}: ${messageOf(error)}`);
  }
}

export function parseConfig(text: string, file: string): Config {
  const failure = (offset: number, problem: string) =>
    new InputError(`${file}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${cleanText(problem)}`);

  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw failure(0, 'nested too deeply');
  }
  if (errors[0]) throw failure(errors[0].offset, inWords(printParseErrorCode(errors[0].error)));
  if (!root) return v.parse(configSchema, {});
  if (root.type !== 'object') throw failure(root.offset, 'the config must be an object');

  // The second of two `protect` lists would silently replace the first.
  const repeated = findRepeatedKey(root);
  if (repeated) throw failure(repeated.offset, `"${String(repeated.value)}" is given twice`);

  const result = v.safeParse(configSchema, getNodeValue(root));
  if (result.success) return result.output;
  const [issue] = result.issues;
  const location = (issue.path ?? []).map(({ key }) => key) as JSONPath;
  const problem = issue.expected === 'never' ? 'is not a known setting' : issue.message;
  throw failure(findNodeAtLocation(root, location)?.offset ?? 0, `"${location.join('.')}" ${problem}`);
}

function findRepeatedKey(object: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const [key, value] of (object.children ?? []).map((property) => property.children ?? [])) {
    if (seen.has(key?.value)) return key;
    seen.add(key?.value);
    const nested = value?.type === 'object' ? findRepeatedKey(value) : undefined;
    if (nested) return nested;
  }
  return undefined;
}

/** "CommaExpected" to "comma expected". */
const inWords = (code: string): string => code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
