import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { withLock } from '../files/lock';
import { writePrivate } from '../files/write';
import { parseConfig, readConfigText } from './config';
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

/** False where the pattern was there already. */
export const addPattern = (paths: Paths, list: PatternList, pattern: string): Promise<boolean> =>
  editConfig(paths, (text) => withPattern(text, list, pattern));

/** False where the pattern was not there. */
export const removePattern = (paths: Paths, list: PatternList, pattern: string): Promise<boolean> =>
  editConfig(paths, (text) => withoutPattern(text, list, pattern));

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

/** Keeps comments and layout. A config that is invalid, before or after the edit, stays as it is. */
function editConfig(paths: Paths, edit: (text: string) => string): Promise<boolean> {
  return withLock(paths.config, () => {
    const saved = readConfigText(paths) ?? TEMPLATE;
    parseConfig(saved, paths.config);
    const text = nodeAt(saved, []) ? saved : `${saved}\n{}\n`;
    const edited = edit(text);
    if (edited === text) return false;
    parseConfig(edited, paths.config);
    writePrivate(paths.config, edited);
    return true;
  });
}
