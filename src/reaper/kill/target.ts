// What a person can ask to end. It is plain data, so it can sit on a row and cross a thread or a pipe.

export type TargetKind = 'process' | 'session' | 'park' | 'subagent' | 'container' | 'tmux' | 'pm2';

/** They are checked again just before the first signal. */
export interface Conditions {
  /** Parks only a session that has been idle for this many milliseconds, and has nothing under way. */
  ifIdleFor?: number;
  /** Nobody is asked, so it spares a session whose jobs are in use, and a container that is no zombie. */
  isUnasked?: boolean;
  /** Parking also ends the detached jobs that work in this folder. */
  clears?: string;
}

export interface Target extends Conditions {
  kind: TargetKind;
  /**
   * - `process`: `PID-START`, as a job's id is, or a bare PID that a person typed. It stands for the whole tree below.
   * - `session`: the session's key.
   * - `park`: the same, for a session that is to be resumed later.
   * - `subagent`: the subagent's id.
   * - `container`, `tmux`, `pm2`: the id that a report gives it, or that of one container of a Compose project.
   */
  id: string;
}

/** Give `start` wherever the choice was made from an earlier scan. */
export interface Choice {
  pid: number;
  start?: number;
}

export const processTarget = ({ pid, start }: Choice): Target => ({
  kind: 'process',
  id: start === undefined ? String(pid) : `${pid}-${start}`,
});
