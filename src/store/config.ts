import { InputError, messageOf } from '../text/errors';
import { configSchema, type Config } from './config-schema';
import { readText } from './files';
import { parseJsonc } from './jsonc';
import type { Paths } from './paths';

export type { Config };

const MAX_CONFIG_BYTES = 256_000;

/** The defaults where there is no file. Throws an InputError that names the line where the file is wrong. */
export const loadConfig = (paths: Paths): Config => parseConfig(readConfigText(paths) ?? '', paths.config);

export const parseConfig = (text: string, file: string): Config => parseJsonc(text, file, configSchema);

export function readConfigText(paths: Paths): string | undefined {
  try {
    return readText(paths.config, MAX_CONFIG_BYTES);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${paths.config}: ${messageOf(error)}`);
  }
}
