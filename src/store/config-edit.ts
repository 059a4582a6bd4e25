import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { withLock } from '../files/lock';
import { writePrivate } from '../files/write';
import { parseConfig, readConfigText, type Config } from './config';
import { append, nodeAt, remove } from './jsonc-edit';
import type { Paths } from './paths';

export type PatternList = 'protect' | 'allow';

const TEMPLATE = `// The rules for every Orphan Reaper front end: editor, command line, hooks and scheduler.
{
  "format": 1,
  // Never touched. Globs for a program's name, package, path or whole command line.
  "protect": [],
  // Ended once ownerless, like an MCP server. Globs for a program's name, package or path.
  "allow": []
}
`;

/** Creates config.json where there is none, and returns its path. */
export async function ensureConfigFile(paths: Paths): Promise<string> {
  await withLock(paths.config, () => {
    if (readConfigText(paths) === undefined) writePrivate(paths.config, TEMPLATE);
  });
  return paths.config;
}

/** An undefined value removes the setting. */
export async function setConfigValue(paths: Paths, location: JSONPath, value: unknown): Promise<void> {
  await editConfig(paths, (text) => withValue(text, location, value));
}

/** Resolves to those that were not there already. */
export async function addPatterns(paths: Paths, list: PatternList, patterns: readonly string[]): Promise<string[]> {
  const before = await editConfig(paths, (text) =>
    patterns.reduce((edited, each) => withPattern(edited, list, each), text),
  );
  return patterns.filter((pattern) => !before[list].includes(pattern));
}

export async function removePatterns(paths: Paths, list: PatternList, patterns: readonly string[]): Promise<void> {
  await editConfig(paths, (text) => patterns.reduce((edited, each) => withoutPattern(edited, list, each), text));
}

/** Repeats in an editor's unsaved text what has changed in the file since `before`, so that saving does not undo it. */
export function carryOver(before: string, now: string, unsaved: string): string {
  if (nodeAt(unsaved, [])?.type !== 'object') return unsaved;
  let text = unsaved;
  for (const list of ['protect', 'allow'] as const) {
    const [old, current] = [patternsIn(before, list), patternsIn(now, list)];
    for (const pattern of current) if (!old.includes(pattern)) text = withPattern(text, list, pattern);
    for (const pattern of old) if (!current.includes(pattern)) text = withoutPattern(text, list, pattern);
  }
  for (const location of [['autoReap'], ['schedule', 'enabled']]) {
    const value: unknown = nodeAt(now, location)?.value;
    if (value !== nodeAt(before, location)?.value) text = withValue(text, location, value);
  }
  return text;
}

const patternsIn = (text: string, list: PatternList): string[] =>
  nodeAt(text, [list])?.children?.map(({ value }) => String(value)) ?? [];

function withValue(text: string, location: JSONPath, value: unknown): string {
  if (value === undefined) return nodeAt(text, location) ? remove(text, location) : text;
  return applyEdits(text, modify(text, location, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

function withPattern(text: string, list: PatternList, pattern: string): string {
  if (patternsIn(text, list).includes(pattern)) return text;
  return nodeAt(text, [list]) ? append(text, [list], pattern) : append(text, [], [pattern], list);
}

/** A hand-written list can hold it more than once. */
const withoutPattern = (text: string, list: PatternList, pattern: string): string =>
  patternsIn(text, list).reduceRight(
    (edited, glob, index) => (glob === pattern ? remove(edited, [list, index]) : edited),
    text,
  );

/** Keeps comments and layout. A config that is invalid, before or after the edit, stays as it is. Gives the old one. */
function editConfig(paths: Paths, edit: (text: string) => string): Promise<Config> {
  return withLock(paths.config, () => {
    const saved = readConfigText(paths) ?? TEMPLATE;
    const before = parseConfig(saved, paths.config);
    const text = nodeAt(saved, []) ? saved : `${saved}\n{}\n`;
    const edited = edit(text);
    if (edited === text) return before;
    parseConfig(edited, paths.config);
    writePrivate(paths.config, edited);
    return before;
  });
}
