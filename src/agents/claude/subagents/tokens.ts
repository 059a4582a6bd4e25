export interface Tokens {
  input: number;
  output: number;
  cacheCreation: number;
  cacheRead: number;
  /** The sum of the four. */
  total: number;
}

export const NO_TOKENS: Readonly<Tokens> = { input: 0, output: 0, cacheCreation: 0, cacheRead: 0, total: 0 };

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  output: a.output + b.output,
  cacheCreation: a.cacheCreation + b.cacheCreation,
  cacheRead: a.cacheRead + b.cacheRead,
  total: a.total + b.total,
});

/** Input, output, cache creation and cache read. */
export type Usage = [number, number, number, number];

export const toTokens = ([input, output, cacheCreation, cacheRead]: Usage): Tokens => ({
  input,
  output,
  cacheCreation,
  cacheRead,
  total: input + output + cacheCreation + cacheRead,
});
