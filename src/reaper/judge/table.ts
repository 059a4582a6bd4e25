import type { Identity, ProcessInfo, Snapshot } from '../../platform/types';
import { groupBy } from '../../text/group';
import { isToldToBeNode } from '../programs/electron';
import { identify, mayServe, type Program } from '../programs/program';

/** A snapshot with its real parent links and each process's program. */
export interface Table {
  snapshot: Snapshot;
  /** Our own user's processes that pass a test. */
  own(test: (info: ProcessInfo) => unknown): ProcessInfo[];
  /** Those of them that may be servers or agents. */
  mayServe: readonly ProcessInfo[];
  get(pid: number): ProcessInfo | undefined;
  /** The process with this identity, unless it has died. */
  find(identity: Identity): ProcessInfo | undefined;
  parentOf(info: ProcessInfo): ProcessInfo | undefined;
  childrenOf(info: ProcessInfo): readonly ProcessInfo[];
  /** Nearest first. */
  ancestorsOf: (info: ProcessInfo) => ProcessInfo[];
  programOf(info: ProcessInfo): Program;
  /** Whether it is the reaper itself or one of its ancestors. */
  isSelf(info: ProcessInfo): boolean;
  /** The programs identified so far, by command, for the next table to reuse. */
  programs: ReadonlyMap<string, Program>;
}

export function createTable(snapshot: Snapshot, previous?: Table['programs']): Table {
  const byPid = new Map(snapshot.processes.map((info) => [info.pid, info]));
  const programs = new Map<string, Program>();
  const programByPid = new Map<number, Program>();

  // A parent that started after its child merely has the dead parent's PID. An unreadable start keeps the link.
  function parentOf(info: ProcessInfo): ProcessInfo | undefined {
    const parent = byPid.get(info.ppid);
    return parent === info || (parent && parent.start > info.start) ? undefined : parent;
  }

  const children = groupBy(snapshot.processes, parentOf);

  function ancestorsOf(info: ProcessInfo): ProcessInfo[] {
    const ancestors = new Set<ProcessInfo>();
    for (let next = parentOf(info); next && next !== info && !ancestors.has(next); next = parentOf(next)) {
      ancestors.add(next);
    }
    return [...ancestors];
  }

  function programOf(info: ProcessInfo): Program {
    // The environment is read after the listing, and can show that what looked like an editor is a script.
    const isNode = isToldToBeNode(info);
    let program = isNode ? undefined : programByPid.get(info.pid);
    if (!program) {
      const words = info.argv?.join('\0') ?? `\0${info.executable ?? ''}\0${info.command}`;
      const key = isNode ? `\0\0node\0${words}` : words;
      program = programs.get(key) ?? previous?.get(key) ?? identify(info, snapshot.capabilities);
      programs.set(key, program);
      programByPid.set(info.pid, program);
    }
    return program;
  }

  const own: Table['own'] = (test) => snapshot.processes.filter((info) => info.user === snapshot.user && test(info));
  const self = byPid.get(snapshot.selfPid ?? NaN);
  const lineage = new Set(self && [self, ...ancestorsOf(self)]);
  return {
    snapshot,
    own,
    mayServe: own((info) => info.state !== 'zombie' && mayServe(info)),
    get: (pid) => byPid.get(pid),
    find({ pid, start }) {
      const info = byPid.get(pid);
      return info?.start === start && info.state !== 'zombie' ? info : undefined;
    },
    parentOf,
    childrenOf: (info) => children.get(info) ?? [],
    ancestorsOf,
    programOf,
    isSelf: (info) => lineage.has(info),
    programs,
  };
}

/** The root and its descendants, parents first. A child that `enters` refuses is left out with all below it. */
export function subtreeOf(
  table: Table,
  root: ProcessInfo,
  enters: (child: ProcessInfo, parent: ProcessInfo) => boolean,
): ProcessInfo[] {
  // A Set visits what is added while it is iterated, and ends cycles.
  const found = new Set([root]);
  for (const parent of found) {
    for (const child of table.childrenOf(parent)) if (!found.has(child) && enters(child, parent)) found.add(child);
  }
  return [...found];
}

export const identityKey = ({ pid, start }: Identity): string => `${pid}-${start}`;

export const describe = (table: Table, info: ProcessInfo): string =>
  `${table.programOf(info).name || 'an unreadable process'} (${info.pid})`;

/** Whether `a` started no later than `b`, or a start is not known and so it may have. */
export const mayPrecede = (a: Pick<Identity, 'start'>, b: Pick<Identity, 'start'>): boolean =>
  Number.isNaN(a.start - b.start) || a.start <= b.start;

/** A moment on the snapshot's clock, in milliseconds since the epoch. */
export const epochOf = ({ snapshot }: Table, moment: number): number => snapshot.takenAt - snapshot.now + moment;
