import { InputError, messageOf } from '../text/errors';
import { configSchema, type Config } from './config-schema';
import { readText } from './files';
import { parseJsonc } from './jsonc';
import type { Paths } from './paths';

export type { Config };

const MAX_CONFIG_BYTES = 256_000;

/** The defaults where there is no file. Throws an InputError that names the line where the file is wrong. */
export const loadConfig = (paths: Paths): Config => parseConfig(readConfigText(paths) ?? '{}', paths.config);

export function parseConfig(text: string, file: string): Config {
  // An editor that is saving, or a full disk, leaves it empty. Taking that for the defaults would drop `protect`.
  if (text.trim() === '') throw new InputError(`${file}, line 1: the file is empty. Put {} in it, or delete it.`);
  return parseJsonc(text, file, configSchema);
}

export function readConfigText(paths: Paths): string | undefined {
  try {
    return readText(paths.config, MAX_CONFIG_BYTES);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${paths.config}: ${messageOf(error)}`);
  }
}
