// What the config's `protect` and `allow` rules match.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import { EVERY_PROJECT, textOfRule, type JobRule, type ProgramRule } from '../../text/program-rules';
import { compileGlob } from './glob';
import { normalize, packageOf, SHELL, stemOf } from './invocation';
import { fileOf, folderOf, hasFile, isAbsolute, withLinksFollowed, type Files } from './places';
import { unwrap, type Program } from './program';

/** The text of a rule that matches. */
export type Matcher = (info: ProcessInfo, program: Program) => string | undefined;

/** Such a glob is also tried against where a program is, which can depend on its working folder. */
const isPathGlob = (glob: string): boolean => /[\\/]|^\s*~\s*$/.test(glob);

export const dependsOnPlace = (rule: ProgramRule): boolean => typeof rule !== 'string' || isPathGlob(rule);

/** A job whose working folder cannot be read may be the protected one. */
export const protectMatcher = (rules: readonly ProgramRule[], files: Files): Matcher =>
  either(protectedByGlob(globsOf(rules), files), jobMatcher(jobRulesOf(rules), files, { ifFolderUnknown: true }));

export const allowMatcher = (rules: readonly ProgramRule[], files: Files): Matcher =>
  either(allowedByGlob(globsOf(rules), files), jobMatcher(jobRulesOf(rules), files, { ifFolderUnknown: false }));

/** Matches the jobs that these rules name in any project: those whose working folder is worth reading. */
export function namesakeMatcher(rules: readonly ProgramRule[], files: Files): Matcher {
  const anywhere = jobRulesOf(rules).map(({ job }) => ({ job, in: EVERY_PROJECT }));
  return jobMatcher(anywhere, files, { ifFolderUnknown: true });
}

const globsOf = (rules: readonly ProgramRule[]) => rules.filter((rule) => typeof rule === 'string');
const jobRulesOf = (rules: readonly ProgramRule[]) => rules.filter((rule) => typeof rule !== 'string');

const either =
  (first: Matcher, second: Matcher): Matcher =>
  (info, program) =>
    first(info, program) ?? second(info, program);

/** The folder must be that very one: a rule for ~/code says nothing about ~/code/blog. */
function jobMatcher(
  jobRules: readonly JobRule[],
  files: Files,
  { ifFolderUnknown }: { ifFolderUnknown: boolean },
): Matcher {
  const rules = jobRules.map((rule) => {
    const folder = posix.join(withHome(rule.in.trim(), files), '.');
    return {
      glob: textOfRule(rule),
      isJob: anyOf([rule.job.trim()]),
      isEverywhere: rule.in === EVERY_PROJECT,
      isFolder: anyOf([folder, withLinksFollowed(files, folder)]),
    };
  });
  return matcher(rules, (info, program) => {
    const target = unwrap(program);
    const names = [...namesOf(target), ...placesOf(info, target, files)].filter(Boolean);
    const args = target.invocation.args.join(' ');
    const jobs = [...names.map((name) => `${name} ${args}`.trimEnd()), info.command];
    const folder = folderOf(info);
    return ({ isJob, isEverywhere, isFolder }) =>
      isJob(jobs) &&
      (isEverywhere || (folder ? isFolder([folder, withLinksFollowed(files, folder)]) : ifFolderUnknown));
  });
}

/** Protection errs on the wide side: the runtime's name, the whole command line and the working folder count too. */
function protectedByGlob(globs: readonly string[], files: Files): Matcher {
  const rules = globs.map((glob) => {
    const readings = readingsOf(glob, files);
    const paths = readings.filter(isAbsolute);
    const anywhere = isPathGlob(glob) && paths.length === 0 ? readings.map((each) => `*/${posix.normalize(each)}`) : [];
    const fileNames = paths.slice(-1).map((each) => posix.basename(each.replace(/\/\*$/, '')));
    return { glob, matches: anyOf([...readings, ...anywhere]), isAbsolute: paths.length > 0, names: anyOf(fileNames) };
  });
  return matcher(rules, (info, program) => {
    const { executable } = program.invocation;
    const runtime = [executable, posix.basename(executable), stemOf(executable)];
    const target = unwrap(program);
    const texts = [...namesOf(program), ...namesOf(target), ...runtime, info.command];
    const places = [...placesOf(info, target, files), ...workplacesOf(info, program, files)];
    // A relative script may be the one that a path names, if its folder is unknown or is not the one it started in.
    const { entry } = target.invocation;
    const isRelative = hasFile(target.invocation) && !isAbsolute(entry);
    const file = fileOf(info, target.invocation);
    const mayBeNamed = (rule: (typeof rules)[number]): boolean =>
      isRelative && rule.isAbsolute && (!file || (rule.names([posix.basename(entry)]) && !files.realPath(file)));
    return (rule) => rule.matches(isPathGlob(rule.glob) ? [...texts, ...places] : texts) || mayBeNamed(rule);
  });
}

/** A glob sees the whole command line only if it has a space, so `*notes*` cannot end `tail -f notes.log`. */
function allowedByGlob(globs: readonly string[], files: Files): Matcher {
  const rules = globs.map((glob) => ({ glob, matches: anyOf(readingsOf(glob, files)) }));
  return matcher(rules, (info, program) => {
    const [names, places] = [namesOf(unwrap(program)), placesOf(info, unwrap(program), files)];
    return ({ glob, matches }) =>
      matches([...names, ...(isPathGlob(glob) ? places : []), ...(glob.includes(' ') ? [info.command] : [])]);
  });
}

function matcher<Rule extends { glob: string }>(
  rules: readonly Rule[],
  testFor: (info: ProcessInfo, program: Program) => (rule: Rule) => boolean,
): Matcher {
  const answers = new WeakMap<ProcessInfo, { cwd?: string; glob?: string }>();
  return (info, program) => {
    if (rules.length === 0) return undefined;
    const known = answers.get(info);
    if (known && known.cwd === info.cwd) return known.glob;
    const glob = rules.find(testFor(info, program))?.glob;
    answers.set(info, { cwd: info.cwd, glob });
    return glob;
  };
}

function anyOf(globs: readonly string[]): (texts: readonly string[]) => boolean {
  const compiled = [...new Set(globs)].map(compileGlob);
  return (texts) => compiled.some((matches) => texts.some((text) => text !== '' && matches(text)));
}

/** A glob as it is written, and as its author will have meant it. A path names a file, or a folder with all in it. */
function readingsOf(glob: string, files: Files): string[] {
  const trimmed = glob.trim();
  if (!isPathGlob(glob)) return [glob, trimmed];
  const path = withHome(trimmed, files);
  const paths = isAbsolute(path)
    ? [path, withLinksFollowed(files, path)]
    : [/^\.[\\/]/.test(trimmed) ? `./${path}` : path];
  const isFolder = isAbsolute(path) || path.endsWith('/');
  return [glob, ...paths.flatMap((each) => (isFolder ? [each, posix.join(each, '*')] : each))];
}

const withHome = (path: string, files: Files): string =>
  normalize(path.replace(/^(?:~|\$HOME|%USERPROFILE%)(?=$|[\\/])/, () => files.home));

function namesOf({ name, invocation: { entry, stem, package: packageName = '' } }: Program): string[] {
  return [name, stem, entry, posix.basename(entry), packageName];
}

/** Its file by its own path, by its real one and from its working folder, and the package that a link leads into. */
function placesOf(info: ProcessInfo, { invocation }: Program, files: Files): string[] {
  const file = fileOf(info, invocation);
  if (!file) return [];
  const real = withLinksFollowed(files, file);
  const relative = posix.relative(`/${folderOf(info) ?? file}`, `/${file}`);
  return [file, real, packageOf(real) ?? '', ...(relative ? [relative, `./${relative}`] : [])];
}

/** A program with no file of its own, such as `npm run dev` or `python -m http.server`, is where it works. */
export function isWhereItWorks(program: Program): boolean {
  const { role, invocation } = unwrap(program);
  const isShell = SHELL.test(invocation.stem) && invocation.form === 'bare';
  return role === 'wrapper' ? !isShell : role === 'other' && !isShell && !hasFile(invocation);
}

function workplacesOf(info: ProcessInfo, program: Program, files: Files): string[] {
  const folder = isWhereItWorks(program) && folderOf(info);
  return folder ? [`${folder}/`, `${withLinksFollowed(files, folder)}/`] : [];
}
