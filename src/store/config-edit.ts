import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { parseConfig, readConfigText, type Config } from './config';
import { writePrivate } from './files';
import { append, nodeAt, remove } from './jsonc-edit';
import { withLock } from './lock';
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
  await editConfig(paths, (text) => {
    if (value === undefined) return nodeAt(text, location) ? remove(text, location) : text;
    return applyEdits(text, modify(text, location, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  });
}

/** False where the pattern was there already. */
export const addPattern = (paths: Paths, list: PatternList, pattern: string): Promise<boolean> =>
  editConfig(paths, (text, config) => {
    if (config[list].includes(pattern)) return text;
    return nodeAt(text, [list]) ? append(text, [list], pattern) : append(text, [], [pattern], list);
  });

/** False where the pattern was not there. A hand-written list can hold it more than once. */
export const removePattern = (paths: Paths, list: PatternList, pattern: string): Promise<boolean> =>
  editConfig(paths, (text, config) =>
    config[list].reduceRight(
      (edited, glob, index) => (glob === pattern ? remove(edited, [list, index]) : edited),
      text,
    ),
  );

/** Keeps comments and layout. A config that is invalid, before or after the edit, stays as it is. */
function editConfig(paths: Paths, edit: (text: string, config: Config) => string): Promise<boolean> {
  return withLock(paths.config, () => {
    const saved = readConfigText(paths) ?? TEMPLATE;
    const config = parseConfig(saved, paths.config);
    const text = nodeAt(saved, []) ? saved : `${saved}\n{}\n`;
    const edited = edit(text, config);
    if (edited === text) return false;
    parseConfig(edited, paths.config);
    writePrivate(paths.config, edited);
    return true;
  });
}
