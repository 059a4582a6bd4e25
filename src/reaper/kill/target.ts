// What a person can ask to end. It is plain data, so it can sit on a row and cross a thread or a pipe.

export type TargetKind = 'process' | 'session' | 'subagent';

export interface Target {
  kind: TargetKind;
  /**
   * - `process`: `PID-START`, as a job's id is, or a bare PID that a person typed. It stands for the whole tree below.
   * - `session`: the session's key.
   * - `subagent`: the subagent's id.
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
