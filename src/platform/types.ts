export type PlatformName = 'linux' | 'darwin' | 'win32';

/**
 * A process is its PID and its start. `start` is in whole milliseconds on the snapshot's clock: since boot on Linux,
 * where wall-clock start times drift, and since the epoch elsewhere. It is the same number in every listing.
 */
export interface Identity {
  pid: number;
  start: number;
}

/** What a standard stream is connected to. The two `peer` values describe the other end of a pipe or socket. */
export type Stream = 'peer-alive' | 'peer-gone' | 'null' | 'terminal' | 'file';

/** A fact that could veto a kill, so failing to read it must veto the kill too. */
export type Probe = (typeof PROBES)[number];

/** With `peers` unread, `attachments` has only some kinds, as on macOS. With `attachments` unread, it could not be read at all. */
export const PROBES = [
  'environment',
  'terminal',
  'streams',
  'sockets',
  'service',
  'detached',
  'hangup',
  'attachments',
  'peers',
] as const;

export const ATTACHMENT_KINDS = ['reader', 'writer', 'window', 'terminal', 'client', 'namespace'] as const;

/**
 * One connection through which others may depend on a process. It reads a pipe that they write to (`reader`), writes to one that
 * they read (`writer`), has a window on their display (`window`), provides their terminal or their PID namespace
 * (`terminal`, `namespace`), or has accepted their connection (`client`).
 */
export interface Attachment {
  kind: (typeof ATTACHMENT_KINDS)[number];
  /** The processes at the other end. */
  peers: number[];
  /** The other end is open, or may be, in a process that is out of sight, such as another user's. */
  hasUnseenPeer?: boolean;
  /** The processes that hold this same end. */
  sharers?: number[];
  /** It writes there only as its standard error, or nobody reads it as standard input. */
  isSideStream?: boolean;
}

/** Absent tty, listens, clients, service and ignoresHangup mean "none" unless `unread` names their probe. */
export interface ProcessInfo {
  pid: number;
  ppid: number;
  /** See `Identity`. NaN when it cannot be read, which fails every comparison. */
  start: number;
  /** Compared with `Snapshot.user`. Absent when it cannot be read. */
  user?: string;
  /** As the system gives it, secrets included; empty when it cannot be read. */
  command: string;
  /** The exact arguments, where the system keeps them apart. */
  argv?: readonly string[];
  /** The executable's path, where the system gives it apart from `command`. */
  executable?: string;
  /** The kernel's short name for it, which `pkill` goes by. Elsewhere that is its executable's. */
  comm?: string;
  state?: 'stopped' | 'zombie';
  tty?: string;
  /** Unix process group and session. `ps` shows the session only of its leader. */
  pgid?: number;
  sid?: number;
  rssBytes?: number;
  /** The CPU time that it has used so far. */
  cpuMs?: number;
  ignoresHangup?: boolean;
  /** It has not run a program of its own since it was forked. */
  isFork?: boolean;

  // Filled in by `inspectOrigin`.
  cwd?: string;
  /** No folder has that path any more. One that was removed and made again, as `build` often is, is not deleted. */
  isFolderDeleted?: boolean;
  /** Names its PID namespace, where that is not the reaper's own. The PIDs in its markers are then of that namespace. */
  pidSpace?: string;
  /** Its own PID in that namespace. */
  innerPid?: number;
  /** Only the variables that were asked for. */
  env?: Readonly<Record<string, string>>;
  stdin?: Stream;
  stdout?: Stream;

  // Filled in by `inspectActivity`.
  /** TCP ports and socket paths. */
  listens?: (number | string)[];
  /** The TCP ports that it has in a network namespace of its own, as in a container. They are in nobody's way here. */
  innerPorts?: number[];
  /** Connections to those from outside the process's own tree. */
  clients?: number;
  /** The service manager whose job this is. */
  service?: string;
  /** It shows a window of its own. */
  hasWindow?: boolean;
  /** Current use of one core. */
  cpuPercent?: number;

  /** Filled in by `inspectAttachments`. Absent where they were not read, so that none is known of. */
  attachments?: Attachment[];

  // Filled in by `inspectUsage`.
  /** Resident memory without counting shared pages twice. */
  memoryBytes?: number;

  /** The file behind standard output, filled in by either inspection. */
  stdoutPath?: string;
  /** Only in a snapshot file, which may give this in place of the signs that it stands for. */
  detached?: boolean;
  /** The probes that failed for this process, or that its system does not offer. */
  unread?: Probe[];
}

/** A tree's processes, its root first. */
export type Members = readonly ProcessInfo[];

/** How a system behaves and what it can tell, for the rules to ask in place of its name. */
export interface Capabilities {
  /** An orphan gets a new parent, such as init. Otherwise it keeps its dead parent's PID. */
  adoptsOrphans?: boolean;
  /** PID 1 can be any program. */
  hasContainers?: boolean;
  /** It does not show the environment of its own programs, shells included. */
  hidesEnvironments?: boolean;
  /** A stream's peer is the process that made the pipe, whoever holds it now. */
  namesPipeCreators?: boolean;
  /** A child can be made to end with its parent in a way that cannot be seen from outside. */
  hasJobObjects?: boolean;
  /** Unix programs run in an emulation, as under Git Bash, MSYS2 and Cygwin. */
  hasGitBash?: boolean;
  /** A command line is one string with Windows' quoting. */
  hasWindowsQuoting?: boolean;
}

export interface Snapshot {
  /** For people and files. Rules ask `capabilities`. */
  platform: PlatformName;
  capabilities: Capabilities;
  /** Names the clock and PID space, in letters and digits. Identities stored under another clock say nothing about this snapshot. */
  clock: string;
  /** When the listing began, on that clock. */
  now: number;
  /** The same moment in milliseconds since the epoch. */
  takenAt: number;
  user: string;
  /** The reaper's own process, whose ancestors are never touched. */
  selfPid?: number;
  processes: ProcessInfo[];
}

/** A process to signal. With `command`, it must also still run that command. */
export interface Target extends Identity {
  command?: string;
}

/** Windows has no stop or continue, which there do nothing, and terminates at once for both of the others. */
export type Signal = 'SIGSTOP' | 'SIGTERM' | 'SIGCONT' | 'SIGKILL';

/** `changed`: the PID is another process now, or runs another command. `denied` also covers "could not be checked". */
export type Delivery = 'sent' | 'gone' | 'changed' | 'denied';

/** A listener has no remote port. */
export interface TcpSocket {
  pid: number;
  localPort: number;
  remotePort?: number;
}

/** How many of something a process holds, and how many it or the whole system may have. */
export interface Quota {
  what: 'descriptors' | 'terminals';
  used: number;
  limit: number;
}

/** One line of `doctor`. */
export interface Check {
  name: string;
  status: 'ok' | 'limited' | 'failed';
  detail: string;
}

/** One back end per OS. Back ends report facts and hold no rules. Results are in the order of the arguments. */
export interface Platform {
  /** The cheap pass over every process, as new objects. Rejects rather than return a partial table. */
  list(): Promise<Snapshot>;
  /** Fills in where candidates came from. Never rejects: a failure goes into `unread`. */
  inspectOrigin(processes: readonly ProcessInfo[], variables: ReadonlySet<string>): Promise<void>;
  /** Fills in what suspect trees, each with its root first, are doing. Never rejects: a failure goes into `unread`. */
  inspectActivity(trees: readonly Members[]): Promise<void>;
  /** The part of `inspectActivity` that fills in `listens` and `clients`. */
  inspectListeners(trees: readonly Members[]): Promise<void>;
  /** Fills in `attachments`, where the system shows any. It is costly, so it is only for trees that a sweep would end. Never rejects. */
  inspectAttachments(processes: readonly ProcessInfo[]): Promise<void>;
  /** Fills in `memoryBytes` and a missing `cwd` where the system tells them. They are for showing, so a failure leaves no mark. */
  inspectUsage(processes: readonly ProcessInfo[]): Promise<void>;
  /** Their listeners and connections in our network namespace. Absent where no tool of the system ends a port's clients. */
  readTcpSockets?(pids: readonly number[]): Promise<TcpSocket[]>;
  /** By PID, for those that hold more than a few. Absent where the system does not tell. */
  readQuotas?(pids: readonly number[]): Promise<Map<number, Quota[]>>;
  /** The share of memory that programs could still get, from 0 to 1. Absent where `os.freemem` tells that. */
  readAvailableShare?(): Promise<number>;
  /** The file that a process has open as a descriptor, where the system shows that cheaply. */
  fileAt?(pid: number, descriptor: number): string | undefined;
  /** Whether each still runs. A zombie does not; one that cannot be checked does. */
  areRunning(identities: readonly Identity[]): Promise<boolean[]>;
  /** Checks each target's identity just before signalling it. Only `reaper/kill` calls this. */
  signal(targets: readonly Target[], signal: Signal): Promise<Delivery[]>;
  /** What works on this machine, and what is lost where something does not. */
  diagnose(): Promise<Check[]>;
}

export function markUnread(info: ProcessInfo, probe: Probe): void {
  if (!info.unread?.includes(probe)) info.unread = [...(info.unread ?? []), probe];
}
