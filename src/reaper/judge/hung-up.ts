// An agent whose terminal has been closed, below a shell that has lost the same terminal and lingers.
import type { ProcessInfo } from '../../platform/types';
import { SHELL, stemOf } from '../programs/invocation';
import { unwrap } from '../programs/program';
import { whyBelowProtected } from './ownership';
import type { Table } from './table';
import { hasTerminal, topOf, treeOf } from './trees';
import type { Facts, Tree } from './types';

export const HUNG_UP = { code: 'hung-up', text: 'Its terminal has been closed, and nobody can attach to it again' };

/** A terminal that has been hung up reads as nothing at all. */
const hasLostTerminal = (info: ProcessInfo): boolean =>
  !hasTerminal(info) &&
  !info.unread?.includes('terminal') &&
  [info.stdin, info.stdout].every((each) => (each ?? 'null') === 'null');

/** By the listing alone. Only a shell that has had a terminal leads a session and gives each job a process group. */
export function jobsWithoutTerminal(table: Table): { job: ProcessInfo; shell: ProcessInfo }[] {
  const agents = table.mayServe.filter((info) => {
    const program = info.tty === undefined ? unwrap(table.programOf(info)) : undefined;
    return program?.role === 'agent' && program.mode === 'interactive';
  });
  return [...new Set(agents.map((info) => topOf(table, info)))].flatMap((job) => {
    const shell = table.parentOf(job);
    if (!shell || shell.tty !== undefined || shell.sid !== shell.pid || job.pgid !== job.pid) return [];
    const { executable, args } = table.programOf(shell).invocation;
    const isInteractive = SHELL.test(stemOf(executable).replace(/^-/, '')) && !args.some((arg) => /^-\w*c/.test(arg));
    return isInteractive && (job.sid ?? shell.pid) === shell.pid ? { job, shell } : [];
  });
}

export const hungUpAgentsOf = (facts: Facts): Tree[] =>
  jobsWithoutTerminal(facts.table).flatMap(({ job, shell }) => {
    const isCutOff = job.stdin === 'null' && job.stdout === 'null' && [job, shell].every(hasLostTerminal);
    const isRemote = facts.sessions.some(
      ({ owner, isRemote }) => isRemote && owner && [owner.pid, facts.table.find(owner)?.ppid].includes(job.pid),
    );
    return (isCutOff && !isRemote && !whyBelowProtected(facts, job) ? treeOf(facts, job) : undefined) ?? [];
  });
