// Whether someone meant a tree to outlive whatever started it.
import { posix } from 'node:path';
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { SHELL } from '../programs/invocation';
import { unwrap } from '../programs/program';
import type { Table } from './table';
import { inputOf } from './trees';
import type { Suspect } from './types';

const DETACHED = 'It was detached on purpose, as with nohup, setsid or disown';

export function whyDetached(table: Table, { tree, claim }: Suspect): string | undefined {
  // What a server or browser does with its own helpers says nothing about the server or browser.
  const processes = tree.listedAs ? tree.chain : tree.members.filter((info) => table.programOf(info).role !== 'helper');
  if (processes.some((info) => info.detached === true || asksToDetach(table, info))) return DETACHED;
  // Linux shows nohup and setsid on the process itself, so there one use in a long command does not mark every job of it.
  const words = table.snapshot.platform === 'linux' ? /\bdisown\b/ : /\b(?:disown|nohup|setsid|Start-Process)\b/;
  if (words.test(claim?.startedBy ?? '')) return DETACHED;
  if (claim?.session.kind === 'run') return undefined;

  const lead = unwrap(table.programOf(tree.lead));
  if (lead.role === 'agent' && !(lead.mode === 'hosted' && inputOf(tree) === 'peer-gone')) {
    const output = tree.root.stdout ?? tree.lead.stdout;
    if (output === 'file') return 'It is an agent job that writes to a file';
    if (lead.mode === 'one-shot' && (output ?? inputOf(tree)) !== 'peer-gone') {
      return 'It is an agent job whose result may still be wanted';
    }
  }
  return !tree.listedAs && !claim?.taskId && hasOwnSession(table, tree.root)
    ? 'It was given a process session of its own'
    : undefined;
}

function asksToDetach(table: Table, info: ProcessInfo): boolean {
  const { stem, args } = table.programOf(info).invocation;
  const isToolShell = AGENTS.some((agent) => agent.toolShell?.test(info.command));
  if (isToolShell) return /\beval\b.*\b(?:nohup|setsid|disown)\b/s.test(info.command.slice(0, 32_768));
  return stem === 'nohup' || stem === 'setsid' || args.includes('--daemon') || args.includes('--daemonize');
}

/**
 * `setsid` from a shell that leaves no trace in `_`, or a program's own detached child. A tool shell leads a session
 * too, but it is a shell, or has replaced itself with the command in `_`, or has the agent at its output.
 */
function hasOwnSession(table: Table, info: ProcessInfo): boolean {
  const { executable, entry, stem, form } = table.programOf(info).invocation;
  const isShell = SHELL.test(stem) && form === 'bare';
  const ranByShell = [executable, entry].some((file) => posix.basename(file) === posix.basename(info.env?._ ?? ''));
  const isPiped = [info.stdin, info.stdout].some((stream) => stream?.startsWith('peer'));
  return info.sid === info.pid && !isShell && !ranByShell && !isPiped;
}
