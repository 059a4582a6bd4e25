import type { ProcessInfo } from '../../platform/types';
import { normalize, stemOf } from '../programs/invocation';
import { APP, APP_PART, CONTAINER_INIT, LAUNCHING_INIT } from '../programs/known';
import { describe, type Table } from './table';
import type { Facts } from './types';

const LAUNCH_MS = 5000;

const looseByTable = new WeakMap<Table, readonly ProcessInfo[]>();

export function isParentless(table: Table, info: ProcessInfo): boolean {
  // A parent of 0 means that it entered from outside this container.
  if (info.pid <= 1 || info.ppid <= 0 || info.ppid === info.pid) return false;
  const parent = table.parentOf(info);
  return !parent || (isAdopter(table, parent) && !isMainProcess(table, parent, info));
}

/** `tini -- COMMAND` adopts, but COMMAND is its own. It exits with that child, which is therefore always its oldest. */
function isMainProcess(table: Table, init: ProcessInfo, info: ProcessInfo): boolean {
  const { stem, args } = table.programOf(init).invocation;
  if (init.pid !== 1 || !(args.includes('--') || LAUNCHING_INIT.test(stem))) return false;
  if (table.childrenOf(init).some(({ start }) => start < info.start)) return false;
  return (
    info.start - init.start < LAUNCH_MS || args.some((arg) => stemOf(arg) === table.programOf(info).invocation.stem)
  );
}

/** Git Bash, MSYS2 and Cygwin end a Windows process at each exec, so a live tree of theirs can lack a parent. */
export const isMsys = (table: Table, info: ProcessInfo): boolean =>
  table.snapshot.capabilities.hasGitBash === true &&
  /\/(?:usr|cygwin\w*)\/bin\/[^/]+$/i.test(
    normalize(info.executable ?? '') || table.programOf(info).invocation.executable,
  );

/** On Windows a live peer is the pipe's creator, which goes on using a server whose launcher has exited. */
export const isHeldByCreator = (table: Table, info: ProcessInfo): boolean =>
  table.snapshot.capabilities.namesPipeCreators === true && info.stdin === 'peer-alive';

/** The process that leads its process session, or where only its group is known, that group. */
export function leaderOf(table: Table, info: ProcessInfo): ProcessInfo | undefined {
  const leader = table.get(info.sid ?? info.pgid ?? NaN);
  return leader === info ? undefined : leader;
}

function isAdopter(table: Table, info: ProcessInfo): boolean {
  if (!table.snapshot.capabilities.adoptsOrphans) return false;
  const { role, invocation } = table.programOf(info);
  if (info.pid === 1) {
    return role === 'adopter' || (invocation.form === 'native' && CONTAINER_INIT.test(invocation.stem));
  }
  // Below PID 1 the system's own are root's, except for `systemd --user`. Anyone can call a program `init`.
  const isRoot = info.user === 'root' || info.user === '0';
  return role === 'adopter' && (isRoot || invocation.args.includes('--user'));
}

/** A container's PID 1 can be any program. It owns its children, except those that are provably a session's. */
function isUnderUnknownInit(table: Table, info: ProcessInfo): boolean {
  const init = info.ppid === 1 && table.snapshot.capabilities.hasContainers ? table.parentOf(info) : undefined;
  return init !== undefined && ['other', 'wrapper'].includes(table.programOf(init).role);
}

/** Our user's living processes that no parent is known to own. A helper counts only as the remains of an automation browser. */
export function looseProcessesOf(table: Table): readonly ProcessInfo[] {
  const loose =
    looseByTable.get(table) ??
    table.own((info) => {
      if (info.state === 'zombie' || !(isParentless(table, info) || isUnderUnknownInit(table, info))) return false;
      const program = table.programOf(info);
      return program.role !== 'helper' || program.isAutomation;
    });
  looseByTable.set(table, loose);
  return loose;
}

/** Completes "it is ..." for a long-lived, shared program, which is never touched and passes markers on. */
export function carrierKindOf(table: Table, info: ProcessInfo): string | undefined {
  const program = table.programOf(info);
  if (program.role === 'carrier' || program.role === 'adopter') return program.what;
  if (program.role === 'browser' || program.role === 'helper' || program.role === 'wrapper') return undefined;
  // An Electron app that no list names shows by its renderers.
  const hasRenderers = table.childrenOf(info).some((child) => {
    const part = table.programOf(child);
    return part.role === 'helper' && part.what === APP_PART;
  });
  return hasRenderers ? APP.what : undefined;
}

/** Why a process, and all below it, is never touched. */
export function whySpared({ table, rules }: Pick<Facts, 'table' | 'rules'>, info: ProcessInfo): string | undefined {
  if (info.user === undefined || !Number.isFinite(info.start)) return 'It cannot be read';
  if (info.user !== table.snapshot.user) return 'It belongs to another user';
  if (info.command === '' && info.state !== 'zombie') return 'Its command cannot be read';
  if (info.pid <= 1) return 'It is the system’s first process';
  if (table.isSelf(info)) return 'The reaper itself runs in it';
  if (info.service) return `It is a job of ${info.service}`;
  const carrier = carrierKindOf(table, info);
  if (carrier) return `It is ${carrier}`;
  const glob = rules.protect(info, table.programOf(info));
  return glob === undefined ? undefined : `It is protected by "${glob}"`;
}

/** Protection covers what a protected program runs, too. */
export function whyBelowProtected({ table, rules }: Facts, info: ProcessInfo): string | undefined {
  for (const ancestor of table.ancestorsOf(info)) {
    const glob = rules.protect(ancestor, table.programOf(ancestor));
    if (glob === undefined || isAdopter(table, ancestor)) continue;
    return `It runs below ${describe(table, ancestor)}, which is protected by "${glob}"`;
  }
  return undefined;
}
