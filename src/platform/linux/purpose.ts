// Whether a process is parentless on purpose: detached by whoever started it, or a service manager's job.
import { runHelper } from '../helper';
import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import type { Cache } from './read-process';
import { readEnvironment } from './origin';
import { parseServiceUnit, PF_FORKNOEXEC, type Stat } from './parse-process';
import { hasVanished, readHead } from './procfs';

const SHELL = /^(?:ba|z|da|a|k|fi)?sh$/;

export function inspectDetachment(info: ProcessInfo, cache: Cache): void {
  const stat = cache.get(info.pid)?.stat;
  // A kill that runs at the same time drops the entry, and with it the signs of nohup and of a daemon.
  if (!stat) markUnread(info, 'detached');
  try {
    const env = readEnvironment(info.pid, cache);
    if (env.SYSTEMD_EXEC_PID === String(info.pid)) info.service = 'systemd';
    // Node resets an ignored SIGHUP, but bash and zsh leave the path of the command that they ran in `_`.
    const isDetached =
      /(?:^|\/)(?:nohup|setsid|daemonize|start-stop-daemon)$/.test(env._ ?? '') ||
      info.stdoutPath?.endsWith('/nohup.out') === true ||
      (stat !== undefined && (stat.ignoresHangup || hasDaemonized(info, stat)));
    if (isDetached) info.detached = true;
  } catch (error) {
    if (!hasVanished(error)) markUnread(info, 'detached');
  }
}

/** A daemon forks without exec, and then leads a session of its own, or forks again and leaves its folder. */
const hasDaemonized = ({ pid, cwd }: ProcessInfo, { flags, sid, comm }: Stat): boolean =>
  (flags & PF_FORKNOEXEC) !== 0 && !SHELL.test(comm) && (sid === pid || cwd === '/');

/** Orphans keep their unit and a terminal can be a service, so only a unit's main process is its job. */
export async function inspectServices(roots: readonly ProcessInfo[], cache: Cache): Promise<void> {
  const mainPids = new Map<string, Promise<number>>();
  const isUnderSystemd = ({ ppid }: ProcessInfo): boolean => (cache.get(ppid)?.stat.comm ?? 'systemd') === 'systemd';
  const inspect = async (root: ProcessInfo): Promise<void> => {
    const service = parseServiceUnit(readHead(`/proc/${root.pid}/cgroup`));
    if (!service) return;
    const key = JSON.stringify(service);
    const mainPid = mainPids.get(key) ?? readMainPid(service.unit, service.isUser);
    mainPids.set(key, mainPid);
    // A unit without a main process, such as a one-shot that remains, owns whatever it left running.
    if ([root.pid, 0].includes(await mainPid)) root.service = 'systemd';
  };
  const candidates = roots.filter((root) => !root.service && isUnderSystemd(root));
  await Promise.all(candidates.map((root) => inspect(root).catch(() => markUnread(root, 'service'))));
}

async function readMainPid(unit: string, isUser: boolean): Promise<number> {
  const args = [...(isUser ? ['--user'] : []), 'show', '--property=MainPID', '--value', '--', unit];
  const { code, stdout } = await runHelper('systemctl', args, { timeoutMs: 3000 });
  if (code !== 0 || !/^\d+\s*$/.test(stdout)) throw new Error(`systemctl gave no main process for ${unit}`);
  return Number(stdout);
}
