// Apple's ps passes commands through strvis(3), and finds them by counting strings in the process's memory.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';

const HIGH_BYTE = /M-[!-~]|M\^[?-_]|\\240/g;
const HIGH_BYTES = new RegExp(`(?:${HIGH_BYTE.source}){2,}`, 'g');

/**
 * In the C locale "é" is printed as "M-CM-)". Nothing marks the escape, so only a run that makes valid UTF-8 is taken
 * for one. Tabs and newlines stay as \011 and \012.
 */
export const decodeVis = (text: string): string =>
  text.replace(HIGH_BYTES, (run) => {
    const bytes = Buffer.from([...run.matchAll(HIGH_BYTE)].map(([escape]) => byteOf(escape)));
    return isUtf8(bytes) ? bytes.toString() : run;
  });

function byteOf(escape: string): number {
  if (escape === '\\240') return 0xa0;
  return 0x80 | (escape[1] === '^' ? escape.charCodeAt(2) ^ 0x40 : escape.charCodeAt(2));
}

const TAKES_ASSIGNMENTS = new Set(['env', 'sudo', 'make', 'gmake']);

/**
 * A process that sets its title, as npm does, leaves fewer strings than ps expects, and ps makes up the number from the
 * environment. `program` is the first string: the title.
 */
export function withoutLeakedEnvironment(command: string, program: string): string {
  const leaks = command.startsWith(program) && /^ +[A-Za-z_][\w.]*=/.test(command.slice(program.length));
  return leaks && !TAKES_ASSIGNMENTS.has(path.posix.basename(program)) ? program : command;
}
