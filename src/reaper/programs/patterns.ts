// The config's `protect` and `allow` globs.
import { posix } from 'node:path';
import type picomatch from 'picomatch';
import type { ProcessInfo } from '../../platform/types';
import { hideSecretArguments, redact, REDACTED } from '../../text/redact';
import { stemOf } from './invocation';
import { unwrap, type Program } from './program';

/** The first glob that matches. */
export type Matcher = (info: ProcessInfo, program: Program) => string | undefined;

const MAX_PATTERN = 900;
const MAX_SUBJECT = 32_768;

/** Protection errs on the wide side: the runtime's name and the whole command line count too. */
export const protectMatcher = (globs: readonly string[]): Matcher =>
  matcher(globs, (info, program) => {
    const { executable } = program.invocation;
    const runtime = [executable, posix.basename(executable), stemOf(executable)];
    return [...namesOf(program), ...namesOf(unwrap(program)), ...runtime, info.command];
  });

/** A glob sees the whole command line only if it has a space, so `*notes*` cannot end `tail -f notes.log`. */
export const allowMatcher = (globs: readonly string[]): Matcher =>
  matcher(globs, (info, program, glob) => [...namesOf(unwrap(program)), ...(glob.includes(' ') ? [info.command] : [])]);

function matcher(
  globs: readonly string[],
  subjects: (info: ProcessInfo, program: Program, glob: string) => string[],
): Matcher {
  const compiled = globs.map((glob) => ({ glob, matches: compile(glob) }));
  return (info, program) =>
    compiled.find(({ glob, matches }) => subjects(info, program, glob).some((text) => text && matches(flatten(text))))
      ?.glob;
}

function namesOf({ name, invocation: { entry, stem, package: packageName = '' } }: Program): string[] {
  return [name, stem, entry, posix.basename(entry), packageName];
}

/** Command lines are no paths: `*` crosses slashes of either kind, which is done by taking the slashes away. */
const flatten = (text: string): string =>
  text
    .slice(0, MAX_SUBJECT)
    .replace(/[\\/]/g, '\u2215')
    .replace(/[\r\n]/g, ' ');

// eslint-disable-next-line @typescript-eslint/no-require-imports -- most configs have no glob, and a scan starts faster without it
const loadPicomatch = () => require('picomatch') as typeof picomatch;

const compile = (glob: string): ((text: string) => boolean) =>
  loadPicomatch()(
    flatten(glob)
      .replace(/\*+/g, '*')
      .replace(/[()|+^$"]/g, '\\$&'),
    {
      dot: true,
      nocase: true,
      nonegate: true,
      noextglob: true,
      windows: false,
      fastpaths: false,
    },
  );

/** The narrowest glob that names this program whenever it runs. */
export function patternFor(info: ProcessInfo, program: Program): string {
  const { name, role, invocation } = unwrap(program);
  const { entry, form, package: packageName } = invocation;
  if (form === 'bare' || role === 'wrapper') {
    return literal(info.argv ? hideSecretArguments(info.argv).join(' ') : info.command);
  }
  const isOwnScript = form === 'script' && !entry.includes('node_modules/') && /^(?:[a-z]:)?\//i.test(entry);
  return literal(isOwnScript ? entry : (packageName ?? name));
}

function literal(text: string): string {
  const head = redact(text.slice(0, MAX_PATTERN * 2)).replace(/[*?[\]{}\p{C}\ufffd]/gu, '?');
  const glob = head.replaceAll(`?${REDACTED.slice(1, -1)}?`, '*');
  return glob.length > MAX_PATTERN ? `${glob.slice(0, MAX_PATTERN)}*` : glob;
}
