// The one rule for whether someone meant a tree to outlive whatever started it.
import { posix } from 'node:path';
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { DETACHING_PROGRAM, DETACHING_WAYS, detachingWaysIn } from '../programs/detaching';
import { normalize, SHELL, stemOf } from '../programs/invocation';
import { unwrap } from '../programs/program';
import { isMsys } from './ownership';
import { agentModeOf, isDisconnected } from './standing';
import { describe, type Table } from './table';
import { isPipe, isWrapper, outputOf } from './trees';
import type { Suspect } from './types';

const DETACHED = 'It was detached on purpose, as with nohup, setsid or disown';

export function whyDetached(table: Table, suspect: Suspect): string | undefined {
  const { tree, tie } = suspect;
  // What a server or browser does with its own helpers says nothing about the server or browser.
  const processes = (tree.endable.length > 0 ? tree.chain : tree.members).filter(
    (info) => info === tree.root || table.programOf(info).role !== 'helper',
  );
  if (tree.root.hasWindow) return 'It has a window, which someone may be using';
  // `run` ends its command's daemons too, and under nohup passes the ignored hang-up on.
  if (tie?.session.kind === 'run') {
    return processes.some((info) => wasAskedToDetach(table, info)) ? DETACHED : undefined;
  }
  if (processes.some((info) => info.ignoresHangup === true || wasAskedToDetach(table, info))) return DETACHED;
  if (commandAsked(table, suspect)) return DETACHED;
  const job = agentModeOf(table, tree) && tree.members.find((info) => isDetachedJob(table, info));
  if (job) return `It runs ${describe(table, job)}, which was detached on purpose`;
  return processes.some((info) => isDaemon(table, info, info === tree.root)) ? 'It made itself a daemon' : undefined;
}

export const whyHidden = (table: Table, suspect: Suspect): string | false =>
  suspect.tie?.session.kind !== 'run' &&
  hidesSigns(table, suspect) &&
  'This system does not show whether it was detached on purpose';

/** The signs that one process gives by itself. */
export const showsDetachment = (table: Table, info: ProcessInfo): boolean =>
  info.ignoresHangup === true ||
  info.hasWindow === true ||
  wasAskedToDetach(table, info) ||
  isDaemon(table, info, true);

/** An agent's tool shell may still be waiting above what it has detached. */
function isDetachedJob(table: Table, info: ProcessInfo): boolean {
  const parent = table.parentOf(info);
  const isJob = !!parent && isCommandShell(table, parent) && unwrap(table.programOf(info)).role !== 'agent';
  return isJob && (info.ignoresHangup === true || wasAskedToDetach(table, info) || isDaemon(table, info, false));
}

function wasAskedToDetach(table: Table, info: ProcessInfo): boolean {
  const { entry, args } = table.programOf(info).invocation;
  return (
    info.detached === true ||
    // Node resets an ignored SIGHUP, but bash and zsh leave the path of the command that they ran in `_`.
    DETACHING_PROGRAM.test(info.env?._ ?? '') ||
    DETACHING_PROGRAM.test(entry) ||
    /[\\/]nohup\.out$/.test(info.stdoutPath ?? '') ||
    args.some((arg) => /^--daemon(?:ize)?$/.test(arg))
  );
}

/** By the command that started it: as a hook saw it, else as the agent's records have it, and as its wrappers show it. */
function commandAsked(table: Table, suspect: Suspect): boolean {
  const { tree, tie } = suspect;
  // These are about the session's shell commands, not about the servers that its agent started and talked to.
  const suspected = isDisconnected(table, tree)
    ? []
    : [...waysAtItsStart(suspect), ...(tie?.session.detachedWith ?? [])];
  const ways = [
    ...(waysSeenByHook(suspect) ?? suspected),
    ...tree.members.flatMap((info) => (isWrapper(table, info) ? detachingWaysIn(info.command) : [])),
  ];
  // One nohup in a long command or transcript is not about a job whose `_` shows that the shell started it directly.
  // It is about the whole of a pipeline, though: `nohup build | tee log` needs its `tee`.
  const isDirect = !isWrapper(table, tree.root) && isRunByShell(table, tree.root) && !isInPipeline(tree.root);
  return ways.some((way) => way !== 'nohup' || !isDirect);
}

/** The agent's own pipe is closed once it is gone, so a live one leads to another program. */
const isInPipeline = ({ stdin, stdout }: ProcessInfo): boolean => stdin === 'peer-alive' || stdout === 'peer-alive';

/** Undefined where no hook saw the command. Older records hold only its text, which may have been cut short. */
export function waysSeenByHook({ tree, tie }: Suspect): string[] | undefined {
  const entry = (tie?.starter ?? tie?.session)?.processes.find(
    ({ pid, start }) => pid === tree.root.pid && start === tree.root.start,
  );
  const command = tie?.startedBy;
  if (entry?.detachedWith !== undefined) return entry.detachedWith;
  if (command === undefined) return undefined;
  return command.endsWith('…') ? DETACHING_WAYS : detachingWaysIn(command);
}

/** Those of the calls that were under way when it started. A hook misses a job that still has a parent, or is in an exec. */
function waysAtItsStart({ tree, tie }: Suspect): string[] {
  const { start } = tree.root;
  const calls =
    (tie?.starter ?? tie?.session)?.detachingCalls?.filter(({ after, until }) => start > after && start <= until) ?? [];
  return calls.flatMap(({ ways }) => ways);
}

/** A daemon leads a process session of its own, or is what remains after a fork. */
function isDaemon(table: Table, info: ProcessInfo, isRoot: boolean): boolean {
  const { role } = unwrap(table.programOf(info));
  // Clients give their servers, and automation libraries their browsers, a session of their own as a matter of course.
  if (role === 'browser' || role === 'helper' || (isPipe(info.stdin) && isPipe(info.stdout))) return false;
  if (isRoot && info.isFork && !SHELL.test(stemOf(table.programOf(info).invocation.executable))) return true;
  if (info.sid !== info.pid) return false;
  const isRedirected = info.stdout !== undefined && !isPipe(info.stdout);
  if (!isRoot || role === 'server' || role === 'stdio' || role === 'agent') {
    return isRedirected && info.tty === undefined;
  }
  return !isToolShell(table, info);
}

/** An agent gives each tool call a session too. Its shell still writes to the agent, and may have become its command. */
function isToolShell(table: Table, info: ProcessInfo): boolean {
  if (AGENTS.some((agent) => agent.toolShell?.test(info.command))) return true;
  // Whatever is started from within a tool call has a `_` from there.
  const launcher = info.env && stemOf(normalize(info.env._ ?? ''));
  const isFromAgent = launcher === '' || AGENTS.some(({ programs }) => programs.includes(launcher ?? ''));
  if (!isCommandShell(table, info)) return isPipe(info.stdout) && (isFromAgent || isRunByShell(table, info));
  // Plain sh is what a program gets when it asks for a shell.
  return isPipe(info.stdout) || (isFromAgent && table.programOf(info).invocation.stem !== 'sh');
}

/**
 * `ps` shows neither an ignored hang-up nor a fork, and Git Bash keeps `_` from its own programs. There a job passes
 * only if it still writes where its agent pointed it, and something shows how it was started.
 */
function hidesSigns(table: Table, suspect: Suspect): boolean {
  const { tree, tie } = suspect;
  const { root, lead, endable } = tree;
  if (!isMsys(table, root) && !root.unread?.includes('hangup')) return false;
  const output = outputOf(tree);
  const isRedirected = output === 'null' || output === 'terminal' || (output === 'file' && !tie?.taskId);
  if (unwrap(table.programOf(lead)).role === 'browser') return isRedirected && !root.env;
  if (isRedirected) return true;
  if (endable.length > 0 && output !== 'file') return false;
  const isStartKnown = isMsys(table, root) ? waysSeenByHook(suspect) !== undefined : isRunByShell(table, root);
  return !isStartKnown && !isCommandShell(table, root);
}

function isCommandShell(table: Table, info: ProcessInfo): boolean {
  const { role, invocation } = table.programOf(info);
  return role === 'wrapper' && /^(?:\w*sh|powershell)$/i.test(invocation.stem);
}

/** Whether `_` names the process's own program, so that nothing stood between the shell and it. */
export function isRunByShell(table: Table, info: ProcessInfo): boolean {
  const { executable, entry } = table.programOf(info).invocation;
  const command = posix.basename(normalize(info.env?._ ?? ''));
  return command !== '' && [executable, entry].some((file) => posix.basename(file) === command);
}
