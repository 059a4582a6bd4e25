// Programs that change nothing and only report to whatever started them.
import type { Invocation } from './invocation';

/** Each is tried against the entry and its arguments. vitest's runner has the same title, but without a number. */
const TEST_WORKERS: Readonly<Record<string, RegExp>> = {
  vitest: /^(?:node )?\(vitest \d+\)|^\S.*?\/node_modules\/vitest\/dist\/workers\/\w+\.js(?: |$)/,
  tinypool: /^\S.*?\/node_modules\/tinypool\/dist\/(?:esm\/)?entry\/process\.js(?: |$)/,
  jest: /^\S.*?\/node_modules\/jest-worker\/build\/(?:workers\/)?processChild\.js(?: |$)/,
  mocha: /^\S.*?\/node_modules\/mocha\/lib\/nodejs\/worker\.c?js(?: |$)/,
  playwright: /^\S.*?\/node_modules\/(?:playwright|@playwright\/test)\/lib\/common\/process\.js(?: |$)/,
  pytest: /^\[pytest-xdist /,
};

/** The runner whose pool it works in. */
export function testRunnerOf({ entry, args, form }: Invocation): string | undefined {
  const text = /^(?:node )?[([]/.test(entry) ? [entry, ...args].join(' ') : form === 'script' ? `./${entry}` : '';
  return Object.keys(TEST_WORKERS).find((runner) => TEST_WORKERS[runner]?.test(text));
}

/** Where each runner builds its binaries, and the options by which one writes a result that someone may want. */
const TEST_BINARIES = [
  {
    runner: 'go test',
    path: /\/go-build\d+\/b\d+\/[^/]+\.test(?:\.exe)?$/,
    writes: /^--?(?:test\.(?:fuzz|bench|trace|\w*profile)|update)(?:=|$)/,
  },
  {
    runner: 'cargo test',
    path: /\/(?:debug|release)\/deps\/\w+-[\da-f]{16}(?:\.exe)?$/,
    writes: /^--(?:bench|logfile)(?:=|$)/,
  },
];

/** The runner that builds and starts such a binary. */
export const testBinaryOf = ({ entry, args, form }: Invocation): string | undefined =>
  TEST_BINARIES.find(
    ({ path, writes }) => form === 'native' && path.test(entry) && !args.some((arg) => writes.test(arg)),
  )?.runner;

const GREP = /^--(?:pre|filter|save-config|query)\b/;
const FIND = /^-(?:exec|execdir|ok|okdir|delete|rm|fprint\w*|fls)$/;
const FD = /^(?:-[a-zA-Z]*[xX]|--exec)/;

/** With the options by which each would run or write something. */
const SEARCHES: Readonly<Record<string, RegExp>> = {
  ...Object.fromEntries(['grep', 'egrep', 'fgrep', 'ugrep', 'ug', 'rg', 'ag', 'findstr'].map((name) => [name, GREP])),
  find: FIND,
  bfs: FIND,
  fd: FD,
  fdfind: FD,
};

/** What a search's output is commonly piped through, likewise. */
const FILTERS: Readonly<Record<string, RegExp>> = {
  head: /(?!)/,
  wc: /(?!)/,
  cut: /(?!)/,
  tail: /^(?:-[a-zA-Z]*[fF]|--follow)/,
  sort: /^(?:-[a-zA-Z]*o|--output)/,
};

const isAmong =
  (programs: typeof SEARCHES) =>
  ({ stem, args, form }: Invocation): boolean =>
    form === 'native' && Object.hasOwn(programs, stem) && !args.some((arg) => programs[stem]?.test(arg));

export const isSearch = isAmong(SEARCHES);
export const isFilter = isAmong(FILTERS);

/** Whether a shell's command is one pipeline that writes no file, perhaps after a `cd`. What is quoted counts too. */
export const isLonePipeline = (command: string): boolean =>
  !/[;&>`\n]|\$\(|\|\|/.test(command.replace(/\bcd [^;&|]+&& /, '').replaceAll(/2> ?(?:\/dev\/null|&1)/g, ''));
