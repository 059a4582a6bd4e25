// Turns a command line back into words where the system gives only text.

const SCRIPT = /\.(?:[cm]?[jt]sx?|pyw?|jar|dll|rb|php|pl|sh|ps1|cmd|bat|exe)$/i;
const ABSOLUTE = /^(?:[a-z]:)?\//i;
/** A program directly in a `bin` folder is a whole path: what follows it is an argument. */
const IN_BIN = /\/\.?s?bin\/[^/ ]+$/;
const APP_EXECUTABLE = /^\/.{1,512}\/([^/]+)\.app\/Contents\/MacOS\/\1(?= |$)/;
const MAX_SPACES_IN_FOLDER = 4;

export const isScriptFile = (word: string): boolean => SCRIPT.test(word);

/** Splits at white space outside quotes. Backslashes are path separators, not escapes. */
export function splitQuoted(command: string, quotes: '"' | `"'` = '"'): string[] {
  const word = quotes === '"' ? /(?:"[^"]*"?|[^\s"]+)+/g : /(?:"[^"]*"?|'[^']*'?|[^\s"']+)+/g;
  const quote = quotes === '"' ? /"/g : /["']/g;
  return (command.match(word) ?? []).map((text) => text.replace(quote, ''));
}

/** cmd.exe drops the outer quotes of its command after /s or before another quote, and escapes with ^. */
export function splitWindows(command: string): string[] {
  const [, head = '', inner = ''] =
    /^("?[^"]{0,260}?\bcmd(?:\.exe)?"?(?: +\/[a-z:]+){0,8} +\/c +)"(.*)" *$/is.exec(command) ?? [];
  const isWrapped = head !== '' && (/ \/s /i.test(head) || inner.startsWith('"'));
  return splitQuoted(isWrapped ? head + inner.replaceAll('^', '') : command);
}

/** Splits what `ps` joined without quotes. `executable`, where known, is the first word. */
export function splitPlain(command: string, executable?: string): string[] {
  const first =
    executable && `${command} `.startsWith(`${executable} `) ? executable : APP_EXECUTABLE.exec(command)?.[0];
  const rest = command.slice(first?.length).match(/\S+/g) ?? [];
  return first ? [first, ...rest] : rest;
}

export interface PathReading {
  path: string;
  /** The index of the word after it. */
  next: number;
  /** The text could as well be a folder whose name goes on, so its last part must not identify a program. */
  isAmbiguous: boolean;
}

/** Reads the path at `index` of words that were split without quotes, and so may have been split inside it. */
export function readPath(words: readonly string[], index: number): PathReading {
  const first = words[index] ?? '';
  let reading: PathReading = { path: first, next: index + 1, isAmbiguous: false };
  if (!ABSOLUTE.test(first.replaceAll('\\', '/'))) return reading;
  while (!isScriptFile(reading.path) && !IN_BIN.test(reading.path)) {
    const rest = continuationAt(words, reading.next);
    if (!rest) break;
    const path = [reading.path, ...rest].join(' ');
    const last = rest.at(-1) ?? '';
    const isLikely = isScriptFile(last) || IN_BIN.test(last) || /^[A-Z(]/.test(last);
    if (!isLikely) return { ...reading, isAmbiguous: true };
    reading = { path, next: reading.next + rest.length, isAmbiguous: false };
  }
  return reading;
}

/** The words from `index` up to one with a separator inside, if they could be the rest of a folder's name. */
function continuationAt(words: readonly string[], index: number): string[] | undefined {
  const rest = words.slice(index, index + MAX_SPACES_IN_FOLDER);
  const end = rest.findIndex((word) => /^[-/.~@]|[:=]|[\\/]/.test(word));
  return /^[^-/.~@:=\\][^:=]*[\\/]/.test(rest[end] ?? '') ? rest.slice(0, end + 1) : undefined;
}

/** Whether a command has this name as a word of its own, perhaps with an image's tag or a folder before it. */
export const mentions = (command: string, name: string): boolean =>
  command
    .split(/[\s'"=;&|()]+|\\n/)
    .some((word) => [word, word.replace(/^-s/, ''), word.replace(/^.*\/|[:@][^/]*$/g, '')].includes(name)) ||
  (name.includes(' ') && command.includes(name));
