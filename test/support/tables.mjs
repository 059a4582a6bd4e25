// Builds process tables by hand and judges them.
import { CAPABILITIES } from '../../src/platform/capabilities.ts';
import { examineRecording } from '../../src/reaper/snapshot/read.ts';
import { parseConfig } from '../../src/store/config.ts';

const MINUTE = 60_000;
export const NOW = 1_000_000 * MINUTE;
export const ago = (minutes) => NOW - minutes * MINUTE;

const INITS = { linux: '/sbin/init', darwin: '/sbin/launchd' };

/** Our own user's, and an hour old, unless `fields` says otherwise. */
export const row = (pid, ppid, command, { age = 60, ...fields } = {}) => ({
  pid,
  ppid,
  command,
  user: 'dev',
  start: ago(age),
  ...fields,
});

/** A session whose owner started two hours ago. */
export const session = (kind, pid, state, { age = 120, ...fields } = {}) => ({
  key: `${kind}-${pid}`,
  kind,
  state,
  owner: { pid, start: ago(age) },
  ids: [`id-${pid}`],
  processes: [],
  ...fields,
});

export const claudeEnv = (pid, more) => ({
  CLAUDECODE: '1',
  CLAUDE_PID: String(pid),
  CLAUDE_CODE_SESSION_ID: `id-${pid}`,
  ...more,
});

export function examineRows(rows, { platform = 'linux', sessions = [], config = {}, selfPid } = {}) {
  const needsInit = INITS[platform] && !rows.some(({ pid }) => pid === 1);
  const processes = [...(needsInit ? [row(1, 0, INITS[platform], { user: 'root', age: 99_999 })] : []), ...rows];
  const snapshot = {
    platform,
    capabilities: CAPABILITIES[platform],
    clock: 'test',
    now: NOW,
    takenAt: NOW,
    user: 'dev',
    selfPid,
    processes,
  };
  return examineRecording({ snapshot, sessions }, parseConfig(JSON.stringify(config), 'config.json'));
}

/** Each listed PID's verdict. */
export const verdictsOn = (rows, options) =>
  Object.fromEntries(
    examineRows(rows, options).verdicts.flatMap(({ verdict, tree }) => tree.members.map(({ pid }) => [pid, verdict])),
  );
