import { applyEdits, getNodeValue, modify, type JSONPath } from 'jsonc-parser';
import { withLock } from '../files/lock';
import { writePrivate } from '../files/write';
import { parseConfig, readConfigText, type Config } from './config';
import { hasRule, isSameRule, type JobRule, type ProgramRule } from '../text/program-rules';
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
export async function addPatterns(
  paths: Paths,
  list: PatternList,
  patterns: readonly ProgramRule[],
): Promise<ProgramRule[]> {
  const before = await editConfig(paths, (text) =>
    patterns.reduce<string>((edited, each) => withPattern(edited, list, each), text),
  );
  return patterns.filter((pattern) => !hasRule(before[list], pattern));
}

export async function removePatterns(paths: Paths, list: PatternList, patterns: readonly ProgramRule[]): Promise<void> {
  await editConfig(paths, (text) =>
    patterns.reduce<string>((edited, each) => withoutPattern(edited, list, each), text),
  );
}

/** Repeats in an editor's unsaved text what has changed in the file since `before`, so that saving does not undo it. */
export function carryOver(before: string, now: string, unsaved: string): string {
  if (nodeAt(unsaved, [])?.type !== 'object') return unsaved;
  let text = unsaved;
  for (const list of ['protect', 'allow'] as const) {
    const [old, current] = [patternsIn(before, list), patternsIn(now, list)];
    for (const pattern of current) if (!hasRule(old, pattern)) text = withPattern(text, list, pattern);
    for (const pattern of old) if (!hasRule(current, pattern)) text = withoutPattern(text, list, pattern);
  }
  for (const location of [...settingsIn(before), ...settingsIn(now)]) {
    const value: unknown = nodeAt(now, location)?.value;
    if (value !== nodeAt(before, location)?.value) text = withValue(text, location, value);
  }
  return text;
}

/** Unsaved text can hold anything in a list, such as `null`, which then equals no rule. */
const patternsIn = (text: string, list: PatternList): ProgramRule[] =>
  nodeAt(text, [list])?.children?.map((node) =>
    node.type === 'object' ? (getNodeValue(node) as JobRule) : String(node.value),
  ) ?? [];

function withValue(text: string, location: JSONPath, value: unknown): string {
  if (value === undefined) return nodeAt(text, location) ? remove(text, location) : text;
  return applyEdits(text, modify(text, location, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

function withPattern(text: string, list: PatternList, pattern: ProgramRule): string {
  if (hasRule(patternsIn(text, list), pattern)) return text;
  return nodeAt(text, [list]) ? append(text, [list], pattern) : append(text, [], [pattern], list);
}

/** A hand-written list can hold it more than once. */
const withoutPattern = (text: string, list: PatternList, pattern: ProgramRule): string =>
  patternsIn(text, list).reduceRight<string>(
    (edited, each, index) => (isSameRule(each, pattern) ? remove(edited, [list, index]) : edited),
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

/** Where the text has a single value, such as `['schedule', 'enabled']`. Lists are left out. */
function settingsIn(text: string, location: string[] = []): string[][] {
  const node = nodeAt(text, location);
  if (!node || node.type === 'array') return [];
  if (node.type !== 'object') return [location];
  return (node.children ?? []).flatMap(({ children }) => settingsIn(text, [...location, String(children?.[0]?.value)]));
}
