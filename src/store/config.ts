import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../files/read';
import { ConfigError, InputError, messageOf } from '../text/errors';
import { configSchema, type Config } from './config-schema';
import { parseJsonc } from './jsonc';
import type { Paths } from './paths';

export type { Config };

const MAX_CONFIG_BYTES = 256_000;

/** The defaults where there is no file. Throws a ConfigError that names the line where the file is wrong. */
export const loadConfig = (paths: Paths): Config => parseConfig(readConfigText(paths) ?? '{}', paths.config);

export function parseConfig(text: string, file: string): Config {
  // An editor that is saving, or a full disk, leaves it empty. Taking that for the defaults would drop `protect`.
  if (text.trim() === '') throw new ConfigError(`${file}, line 1: the file is empty. Put {} in it, or delete it.`);
  try {
    return parseJsonc(text, file, configSchema);
  } catch (error) {
    throw new ConfigError(messageOf(error));
  }
}

export function readConfigText(paths: Paths): string | undefined {
  try {
    const text = readText(paths.config, MAX_CONFIG_BYTES);
    const link = text === undefined && brokenLinkIn(paths.config);
    // The rules exist, in a folder that has moved or is not mounted. The defaults would drop `protect`.
    if (link) throw new Error(`${link} is a link to ${fs.readlinkSync(link)}, which is missing`);
    return text;
  } catch (error) {
    throw new ConfigError(`${error instanceof InputError ? '' : `Cannot read ${paths.config}: `}${messageOf(error)}`);
  }
}

/** The nearest part of a missing file's path that exists, if that is a link to nothing. */
function brokenLinkIn(file: string): string | undefined {
  if (fs.existsSync(file) || file === path.dirname(file)) return undefined;
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? file : brokenLinkIn(path.dirname(file));
}
