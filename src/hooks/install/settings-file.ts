import fs from 'node:fs';
import { parse, parseTree, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { readBytes } from '../../files/open';
import { readText } from '../../files/read';
import { replaceFile, writePrivate } from '../../files/write';
import { parseJsonc } from '../../store/jsonc';
import { InputError, messageOf } from '../../text/errors';

const MAX_SETTINGS_BYTES = 4_000_000;
const BOM = '\uFEFF';

export interface AgentSettings {
  [key: string]: unknown;
  hooks?: Record<string, unknown>;
}

export const parseSettings = (text: string, errors: ParseError[] = []): AgentSettings =>
  parse(text, errors, { allowTrailingComma: true }) as AgentSettings;

/** An agent's settings as text that is safe to edit, or empty; undefined where there is no file. */
export function readSettings(file: string, events: readonly string[]): string | undefined {
  const groups = v.optional(v.array(v.unknown(), 'must be a list'));
  const hooks = v.pipe(
    v.custom((value) => typeof value === 'object' && value !== null && !Array.isArray(value), 'must be an object'),
    v.object(Object.fromEntries(events.map((event) => [event, groups]))),
  );
  try {
    const text = readText(file, MAX_SETTINGS_BYTES);
    if (!text?.trim()) return text;
    parseJsonc(text, file, v.object({ hooks: v.optional(hooks) }));
    if (!parseTree(text)) throw new InputError(`${file} holds nothing but comments`);
    return text;
  } catch (error) {
    const why = error instanceof InputError ? error.message : `${file} could not be read: ${messageOf(error)}`;
    throw new InputError(`${why.replace(/\.$/, '')}. The file was left as it is.`);
  }
}

/** Keeps the file's mode, owner and byte order mark, and a link to it. */
export function writeSettings(file: string, text: string): void {
  if (!fs.existsSync(file)) {
    writePrivate(file, text);
    return;
  }
  try {
    // A rename would replace a read-only file without complaint.
    fs.accessSync(file, fs.constants.W_OK);
  } catch {
    throw new InputError(`${file} is read-only, and was left as it is.`);
  }
  replaceFile(file, (readBytes(file).toString().startsWith(BOM) ? BOM : '') + text);
}
