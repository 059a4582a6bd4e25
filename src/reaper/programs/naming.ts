// The rules that name a running program or job, also the next time that it runs.
import { posix } from 'node:path';
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { EVERY_PROJECT, type JobRule, type ProgramRule } from '../../text/program-rules';
import { hideSecretArguments, redact, REDACTED } from '../../text/redact';
import { normalize, packageOf } from './invocation';
import { fileOf, folderOf, hasFile, isAbsolute, withLinksFollowed, type Files } from './places';
import { unwrap, type Program } from './program';

const MAX_PATTERN = 900;
/** A program here is started by its name as often as by its path. */
const ON_PATH = /^(?:\/usr(?:\/local)?|\/opt\/homebrew|)\/s?bin\/[^/]+$|\/node_modules\/\.bin\/[^/]+$/;
/** Below such a folder, names change with each version or build. */
const CACHE = /\/(?:\.?caches?|_npx|npm-cache|versions|extensions|Cellar|nix\/store|(?=go-build|bunx-))/i;
const CHANGING_FOLDER = /(?<=\/)[^/]*\d[^/]*(?=\/)/g;
/** Too common to be any one program's. */
const GENERIC_NAME = /^(?:index|main|server|cli|app|run|start|dev|mcp|mcp-server|worker)$/i;

export interface JobNaming {
  /** Undefined where nothing tells the job's project, as when its working folder cannot be read. */
  here?: ProgramRule;
  everywhere: JobRule;
}

/** An argument that says how a program runs, such as `--port` or `3000`, and not what, as `api.js` or `runserver` do. */
const SETTING = /^(?:-|\d+$)/;
const NUMBER = /(?<=^|[=:])\d+$/;

/** With `isAnyNumber` the rules also match a run with other numbers among its arguments, such as the next free port. */
export function nameJob(info: ProcessInfo, program: Program, files: Files, { isAnyNumber = false } = {}): JobNaming {
  const { role, invocation } = unwrap(program);
  if (role === 'wrapper' || invocation.form === 'bare') return nameCommand(info, files);
  const pattern = patternFor(info, program, files);
  const project = projectOf(info, files);
  const ownFile =
    project !== undefined && pattern?.startsWith(`${project}/`) ? pattern.slice(project.length + 1) : undefined;
  const args = hideSecretArguments(invocation.args).map((arg) =>
    isAnyNumber ? literal(arg).replace(NUMBER, '*') : literal(arg),
  );
  const job = limited([ownFile ?? pattern ?? literal(invocation.entry), ...args].join(' ').trimEnd());

  // The path of shop's own server.js says it all. That of a launcher, such as ~/bin/serve or manage.py, does not.
  const isOwnProgram = ownFile !== undefined && !`${literal(normalize(files.home))}/`.startsWith(`${project}/`);
  const isNamedByPath = project === undefined ? isAbsolute(pattern ?? '') : isOwnProgram;
  const saysItAll = isNamedByPath && invocation.args.every((arg) => SETTING.test(arg));
  return saysItAll ? { ...namingOf(job, project), here: pattern } : namingOf(job, project);
}

/** For a job that has no program of its own, such as a shell loop or `node -e`. */
export const nameCommand = (info: ProcessInfo, files: Files): JobNaming =>
  namingOf(commandPatternFor(info), projectOf(info, files));

const namingOf = (job: string, project: string | undefined): JobNaming => ({
  here: project === undefined ? undefined : { job, in: project },
  everywhere: { job, in: EVERY_PROJECT },
});

function projectOf(info: ProcessInfo, files: Files): string | undefined {
  const folder = folderOf(info);
  return folder ? literal(withLinksFollowed(files, posix.join(folder, '.'))) : undefined;
}

/**
 * The program alone, whatever its arguments. Undefined for what could be any project's: `npm run dev`, or a relative
 * path whose working folder is not known.
 */
export function patternFor(info: ProcessInfo, program: Program, files: Files): string | undefined {
  const { role, invocation } = unwrap(program);
  const { form, stem, entry } = invocation;
  if (form === 'bare') return commandPatternFor(info);
  if (role === 'wrapper') return undefined;
  if (invocation.package) return literal(invocation.package);
  const file = fileOf(info, invocation);
  if (form === 'module') {
    const own = file && posix.join(posix.dirname(file), entry.split('.', 1)[0] ?? '');
    return literal(own && (files.realPath(own) ?? files.realPath(`${own}.py`)) ? file : entry);
  }
  if (!hasFile(invocation)) return literal(stem);
  if (!file) return undefined;

  const real = withLinksFollowed(files, file);
  const cacheAt = real.search(CACHE);
  const isCommand = ON_PATH.test(file) || (cacheAt >= 0 && /\/(?:bin|Scripts)\/[^/]+$/.test(real));
  // A link's name is usually its package's too. Only a scoped name, with its slash, is also tried where the link leads.
  const linked = packageOf(real);
  if (linked?.startsWith('@')) return literal(linked);
  if (isCommand && !GENERIC_NAME.test(stem)) return literal(stem);
  if (cacheAt < 0) return literal(real);
  return literal(real.slice(0, cacheAt)) + literal(real.slice(cacheAt)).replace(CHANGING_FOLDER, '*');
}

/** The whole command line. Of an agent's tool shell only the command in it, since the rest differs in every session. */
export function commandPatternFor({ command, argv }: ProcessInfo): string {
  const inner = AGENTS.map((agent) => agent.toolShell?.test(command) && agent.toolCommand?.exec(command)?.[0]).find(
    Boolean,
  );
  return inner ? `*${literal(inner)}*` : literal(argv ? hideSecretArguments(argv).join(' ') : command);
}

function literal(text: string): string {
  const head = redact(text.slice(0, MAX_PATTERN * 2)).replace(/[*?[\]{}\p{C}\ufffd]/gu, '?');
  return limited(head.replaceAll(`?${REDACTED.slice(1, -1)}?`, '*'));
}

const limited = (glob: string): string => (glob.length > MAX_PATTERN ? `${glob.slice(0, MAX_PATTERN)}*` : glob);
