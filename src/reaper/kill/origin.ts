// What starts an ended job again, and where. A running process may show neither: Next.js calls itself
// `next-server (v15.1.0)`, and any program can change its folder.
import fs from 'node:fs';
import path from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import type { EndedJob } from '../../store/history';
import { cleanText } from '../../text/clean';
import type { Context } from '../context';
import { foldJobs } from '../jobs';
import { isParentless, whySpared } from '../judge/ownership';
import { isWrapper, topOf } from '../judge/trees';
import type { Facts } from '../judge/types';
import { SHELL, stemOf } from '../programs/invocation';
import { viewProcess } from '../views';

/** A process keeps the variables that it was started with, and a shell sets these to its folder and to the program. */
const START_VARIABLES = new Set(['PWD', '_']);
const CHANGES_FOLDER = /(?:^|[\s;&|(])(?:cd|pushd)\s/;
/** Not the `&` in `2>&1`, nor the one at the end. */
const SEVERAL_COMMANDS = /[;|\n]|(?<![<>])&(?!>|\s*$)/;

/** One for each tree. */
export async function describeJobs(
  { platform, env }: Context,
  facts: Facts,
  trees: readonly (readonly ProcessInfo[])[],
): Promise<(EndedJob | undefined)[]> {
  const isTitled = (info: ProcessInfo): boolean => showsOnlyTitle(facts, info, env.PATH);
  const jobs = trees.map((members) => {
    const [job] = foldJobs(members.map((info) => viewProcess(facts, info)));
    const program = members.find(({ pid }) => pid === job?.program.pid);
    if (!job || !program) return undefined;
    const starter = starterOf(facts, members, program, isTitled);
    // A copy, so that these variables stay off the row that is judged and shown.
    return {
      name: job.name,
      starter,
      started: { ...starter },
      seen: seenByHook(facts, [...members.slice(0, 1), starter]),
    };
  });
  await platform.inspectOrigin(
    jobs.flatMap((job) => job?.started ?? []),
    START_VARIABLES,
  );

  return jobs.map((job) => {
    if (!job) return undefined;
    const { name, starter, started, seen } = job;
    const view = viewProcess(facts, starter);
    const [shown, isTitle] = [view.commandLine ?? view.command, isTitled(starter)];
    // The hook's text also has what no command line keeps, such as `PORT=4000` in front.
    const isAboutIt = seen && !SEVERAL_COMMANDS.test(seen) && seen.includes(path.basename(shown.split(' ')[0] ?? ''));
    const typed = isTitle || isAboutIt ? seen : undefined;
    const { cwd, isSure } = folderOf(facts, { ...started, cwd: starter.cwd ?? started.cwd }, shown, isTitle);
    // The process started after that `cd`, in another folder than the one in which the command was typed.
    const isSurelyThere = isSure && !CHANGES_FOLDER.test(typed ?? '');
    return {
      name,
      command: typed ? cleanText(typed.replace(/\s*&\s*$/, '')) : shown,
      cwd: cwd && cleanText(cwd),
      isTitle: (isTitle && !typed) || undefined,
      isFolderUnsure: (cwd !== undefined && !isSurelyThere) || undefined,
    };
  });
}

/** The process whose command line starts the program: the highest wrapper of the tree that is no longer script. */
function starterOf(
  facts: Facts,
  members: readonly ProcessInfo[],
  program: ProcessInfo,
  isTitled: (info: ProcessInfo) => boolean,
): ProcessInfo {
  const { table } = facts;
  const highest = (chain: ProcessInfo[]) => chain.findLast((info) => !viewProcess(facts, info).isScript);
  const starter = highest([program, ...table.ancestorsOf(program).filter((info) => members.includes(info))]) ?? program;
  if (!isTitled(starter)) return starter;

  // `kill :3000` ends `next-server` alone, which `next dev` started, which `npm run dev` started.
  const parent = isParentless(table, starter) ? undefined : table.parentOf(starter);
  if (!parent || parent.pgid !== starter.pgid || whySpared(facts, parent)) return starter;
  const { role, invocation } = table.programOf(parent);
  const isPersonsShell = role !== 'wrapper' && invocation.form === 'bare' && SHELL.test(invocation.stem);
  if (role === 'agent' || isPersonsShell) return starter;
  const above = [parent, ...table.ancestorsOf(parent)];
  return highest(above.slice(0, above.indexOf(topOf(table, parent)) + 1)) ?? parent;
}

/** The agent's shell command, unless it was too long to keep whole. */
function seenByHook({ sessions }: Facts, processes: readonly ProcessInfo[]): string | undefined {
  const isOne = (entry: { pid: number; start: number }): boolean =>
    processes.some(({ pid, start }) => pid === entry.pid && start === entry.start);
  const command = sessions
    .flatMap((session) => session.processes.filter(isOne))
    .find(({ startedBy }) => startedBy)?.startedBy;
  return command?.endsWith('…') ? undefined : command;
}

/** A title replaces all arguments with one, which names no program. npm's title is what was typed. */
function showsOnlyTitle({ table }: Facts, info: ProcessInfo, searchPath = ''): boolean {
  const { argv, command, cwd = '/' } = info;
  if (table.snapshot.platform === 'win32' || isWrapper(table, info) || (argv?.length ?? 0) > 1) return false;
  // macOS gives only one line, in which a path may have spaces.
  const word = argv?.[0] ?? command.split(' ')[0] ?? '';
  if (/^\.{0,2}\//.test(word)) return false;
  return ![cwd, ...searchPath.split(path.delimiter)].some((folder) => isFile(path.join(folder, word)));
}

function folderOf({ table }: Facts, info: ProcessInfo, command: string, isTitle: boolean) {
  const { cwd, env: { PWD, _: launched = '' } = {} } = info;
  const hasMoved = CHANGES_FOLDER.test(command);
  // Wrappers stay where they are put. Their PWD can be stale, as after Node's `spawn` with a `cwd`.
  if (isWrapper(table, info) && !hasMoved) return { cwd, isSure: true };
  if (PWD === undefined || !path.isAbsolute(PWD)) return { cwd, isSure: !hasMoved && !isTitle };
  if (realFolder(PWD) === cwd) return { cwd, isSure: !hasMoved };
  const { executable, entry } = table.programOf(info).invocation;
  const isFromShell = hasMoved || isTitle || [executable, entry].some((file) => stemOf(file) === stemOf(launched));
  return { cwd: isFromShell ? PWD : cwd, isSure: false };
}

function isFile(file: string): boolean {
  try {
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function realFolder(folder: string): string | undefined {
  try {
    return fs.realpathSync.native(folder);
  } catch {
    return undefined;
  }
}
