import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { parseConfig, readConfigText, type Config } from './config';
import { writePrivate } from './files';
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
  await editConfig(paths, () => ({ location, value }));
}

/** False where the pattern was there already. */
export const addPattern = (paths: Paths, list: PatternList, pattern: string): Promise<boolean> =>
  editConfig(paths, (config) =>
    config[list].includes(pattern) ? undefined : { location: [list, -1], value: pattern },
  );

/** False where the pattern was not there. */
export async function removePattern(paths: Paths, list: PatternList, pattern: string): Promise<boolean> {
  const isRemoved = await editConfig(paths, (config) =>
    config[list].includes(pattern) ? { location: [list, config[list].indexOf(pattern)], value: undefined } : undefined,
  );
  // A hand-written list can hold it more than once.
  if (isRemoved) await removePattern(paths, list, pattern);
  return isRemoved;
}

type Change = (config: Config) => { location: JSONPath; value: unknown } | undefined;

/** Keeps comments and layout. A config that is invalid, before or after the change, stays as it is. */
function editConfig(paths: Paths, choose: Change): Promise<boolean> {
  return withLock(paths.config, () => {
    const text = readConfigText(paths) ?? TEMPLATE;
    const change = choose(parseConfig(text, paths.config));
    if (!change) return false;
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    const edited = applyEdits(text, modify(text, change.location, change.value, { formattingOptions }));
    parseConfig(edited, paths.config);
    writePrivate(paths.config, edited);
    return true;
  });
}
