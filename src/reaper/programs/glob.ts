// The globs of `protect` and `allow`. One regular expression with several stars takes seconds on a long command line,
// so the parts between the stars are looked for one after another.
import type * as BraceExpansion from 'brace-expansion';
import type picomatch from 'picomatch';

const MAX_SUBJECT = 32_768;
const MAX_ALTERNATIVES = 10_000;
/** A star, unless it is between brackets. */
const STAR = /(?<!\[[^\]]*(?=[^[]*\]))\*+/;
const SYNTAX: object = { dot: true, nonegate: true, noextglob: true, nobrace: true, windows: false, fastpaths: false };

/* eslint-disable @typescript-eslint/no-require-imports -- most configs have no glob, and a scan starts faster without these */
const loadPicomatch = () => require('picomatch') as typeof picomatch;
const loadBraces = () => require('brace-expansion') as typeof BraceExpansion;
/* eslint-enable @typescript-eslint/no-require-imports */

/** Command lines are no paths and no shell: slashes of either kind and dollars become characters with no meaning. */
const flatten = (text: string): string =>
  text
    .slice(0, MAX_SUBJECT)
    .replace(/[\\/]/g, '\u2215')
    .replaceAll('$', '\uff04')
    .replace(/[\r\n]/g, ' ');

export function compileGlob(glob: string): (text: string) => boolean {
  const flat = flatten(glob);
  const alternatives = loadBraces().expand(flat, { max: MAX_ALTERNATIVES }).map(partsOf);
  return (text) => {
    const subject = flatten(text);
    return subject === flat || alternatives.some((parts) => areInOrder(parts, subject));
  };
}

function partsOf(glob: string): RegExp[] {
  return glob.split(STAR).map((part, index, { length }) => {
    const source = part && loadPicomatch().parse(part.replace(/[()|+^"]/g, '\\$&'), SYNTAX).output;
    return new RegExp(`${index === 0 ? '^' : ''}(?:${source})${index === length - 1 ? '$' : ''}`, 'gi');
  });
}

function areInOrder(parts: readonly RegExp[], subject: string): boolean {
  let from = 0;
  return parts.every((part) => {
    part.lastIndex = from;
    const isFound = part.test(subject);
    from = part.lastIndex;
    return isFound;
  });
}
