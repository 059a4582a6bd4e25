// Whose turn it is to get TERM. A plain `kill` reaches one program, while its terminal, its wrappers and its children are all
// still there for its clean-up. So a tree is asked to exit one program at a time, from the top.
import type { ProcessInfo } from '../../platform/types';
import { PLUMBING } from '../jobs';
import { isParentless } from '../judge/ownership';
import type { Table } from '../judge/table';
import { SHELL, stemOf } from '../programs/invocation';
import { wrappingOf } from '../programs/wrappers';
import { pendingOf, type Kill, type Victim } from './victims';

/** After this many children that could escape, even a terminal's foreground job is stopped. Fewer may be chance. */
const RUNAWAY_FORKS = 3;

export interface Turn {
  /** These get TERM now. */
  due: Victim[];
  /** Scripts that stay stopped while their program exits, so that `npm run` keeps the terminal and no next line runs. */
  held: Victim[];
}

/** With `isOverdue`, children no longer wait for the program above them, which may itself be waiting for them. */
export function nextTurn(kill: Kill, isOverdue: boolean): Turn {
  const pending = pendingOf(kill);
  const unasked = pending.filter(({ askedAt }) => askedAt === undefined);
  // Windows cannot ask a program to exit, so there is no clean-up to wait for.
  if (kill.facts.table.snapshot.platform === 'win32' || kill.interrupted.aborted) return { due: unasked, held: [] };

  const byPid = new Map(pending.map((victim) => [victim.info.pid, victim]));
  const victimsAmong = (processes: readonly ProcessInfo[]) => processes.flatMap(({ pid }) => byPid.get(pid) ?? []);
  const parentOf = ({ table, info }: Victim) => byPid.get(table.parentOf(info)?.pid ?? NaN);
  const childrenOf = ({ table }: Victim, info?: ProcessInfo) => victimsAmong(info ? table.childrenOf(info) : []);

  const isHeld = (victim: Victim): boolean => {
    if (!isShell(victim) || isLauncher(victim) || victim.info.tty === undefined || isWatched(victim)) return false;
    const parent = parentOf(victim);
    return parent !== undefined && waitsForChild(parent);
  };
  const waitsForChild = (victim: Victim): boolean =>
    victim.askedAt === undefined &&
    !kill.relays.has(victim.info) &&
    childrenOf(victim, victim.info).length > 0 &&
    (isLauncher(victim) || isHeld(victim));

  // What a process starts after its TERM is its clean-up, as an agent's end hook is.
  const waitsForAncestor = (victim: Victim): boolean =>
    victimsAmong(victim.table.ancestorsOf(victim.info)).some((ancestor) =>
      victim.isLate && ancestor.askedAt !== undefined
        ? true
        : !isOverdue && !isShell(ancestor) && !isLauncher(ancestor),
    );

  // In `server | tee log`, the server's last words need their reader.
  const waitsForWriter = (victim: Victim): boolean =>
    !isOverdue &&
    isPlumbing(victim) &&
    [undefined, 'peer-alive'].includes(victim.info.stdin) &&
    childrenOf(victim, victim.table.parentOf(victim.info)).some((sibling) => !isPlumbing(sibling));

  const free = unasked.filter((victim) => isRunaway(victim) || !(waitsForAncestor(victim) || waitsForWriter(victim)));
  return {
    due: free.filter((victim) => isRunaway(victim) || !waitsForChild(victim)),
    held: free.filter((victim) => !isRunaway(victim) && waitsForChild(victim) && isHeld(victim)),
  };
}

/**
 * Those that can be stopped before their TERM without harm. A shell with job control takes the terminal from a job that
 * stops, which then stops again when it restores the terminal on its way out. The rest of that job's process group is
 * not stopped either: the kernel hangs up on a group whose leader exits while a member is stopped.
 */
export function stoppableAmong(kill: Kill, due: readonly Victim[]): Victim[] {
  const jobs = new Set(due.filter(isWatched).map(({ info }) => info.pgid));
  for (const victim of due) if (kill.relays.has(victim.info) || isRunaway(victim)) jobs.delete(victim.info.pgid);
  return due.filter(({ info }) => !jobs.has(info.pgid));
}

/** Whether its parent would notice that it stopped, as an interactive shell, `set -m`, `script` and `su` do. */
function isWatched({ table, info }: Victim): boolean {
  const parent = table.parentOf(info);
  if (!parent || isParentless(table, info)) return false;
  if (info.tty !== undefined) return info.pgid !== parent.pgid || info.user !== parent.user;
  return info.pgid !== parent.pgid && info.sid !== info.pid && isShell({ table, info: parent });
}

/** It keeps forking children that nothing would tie to it once it has gone, so it cannot be left to run. */
const isRunaway = (victim: Victim): boolean =>
  victim.looseForks > 0 && (victim.looseForks >= RUNAWAY_FORKS || !isWatched(victim));

interface Placed {
  table: Table;
  info: ProcessInfo;
}

const isShell = ({ table, info }: Placed): boolean => SHELL.test(stemOf(table.programOf(info).invocation.executable));

const isPlumbing = ({ table, info }: Placed): boolean => PLUMBING.test(table.programOf(info).name);

/** It runs one program and exits with it, as npm does, and the Node script that starts Codex. A shell script may go on. */
function isLauncher({ table, info }: Placed): boolean {
  const [child, ...others] = table.childrenOf(info).filter(({ state }) => state !== 'zombie');
  if (!child || others.length > 0) return false;
  const program = table.programOf(info);
  if (program.role === 'agent') return table.programOf(child).name === program.name;
  if (!isShell({ table, info })) return program.role === 'wrapper';
  const [command] = wrappingOf(program.invocation)?.words ?? [];
  return command !== undefined && !['eval', 'source', '.'].includes(command);
}
