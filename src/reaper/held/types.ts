// What a daemon holds for a session: it has neither the session's marker nor its ancestry.
import type { ProcessInfo } from '../../platform/types';
import type { HeldNote } from '../../store/held';
import type { Context } from '../context';
import type { Examination } from '../examine';
import type { Session } from '../judge/types';
import type { ContainerView, HeldKind, HeldView } from '../report';

export interface Held {
  kind: HeldKind;
  /** The same for as long as it runs. */
  id: string;
  name: string;
  /** What it is, such as "Compose project". */
  label: string;
  command?: string;
  cwd?: string;
  /** In milliseconds since the epoch. */
  startedAt: number;
  ports: number[];
  memoryBytes?: number;
  /** What a `protect` rule may call it, besides its name. */
  aliases?: string[];
  /** Its processes, where they are ours to see. */
  members: ProcessInfo[];
  containers?: ContainerView[];
  /** The running commands that it was started by, and that it ends with. */
  clients?: ProcessInfo[];
  /** Whether a shell call, which was under way when it started, asked for it. */
  isAskedBy(command: string): boolean;
  /** The session that something of its own ties it to. */
  session?: Session;
  isFolderDeleted?: boolean;
  /** A person has taken it over, so its session's end says nothing. */
  isAdopted?: boolean;
  /** Someone is using it now. */
  isAttended?: boolean;
  /** Why it is listed, whatever its session. */
  orphaned?: string;
  /** Why a sweep ends it, unless there is a veto. */
  grounds?: string[];
  vetoes?: string[];
  /** What is to be said before it is ended. */
  note?: string;
  caution?: string;
  /** `part`: only this one of its containers. */
  stop(graceMs: number, part?: string): Promise<void>;
}

export interface Search {
  context: Context;
  examination: Examination;
  /** What earlier scans have noted, by id. Changes are stored. */
  notes: Map<string, HeldNote>;
  /** Something is about to be ended, or looked for by name, so nothing is skipped or taken from a cache. */
  isThorough: boolean;
}

export interface Judged {
  held: Held;
  session?: Session;
  view: HeldView;
}
