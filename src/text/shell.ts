/** A word as one would type it into a POSIX shell. */
export const quoteWord = (word: string): string =>
  /^[\p{L}\d_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
