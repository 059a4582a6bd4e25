// Whether a process is a job of systemd.
import { runHelper } from '../helper';
import type { ProcessInfo } from '../types';
import { markUnread } from '../types';
import { parseServiceUnit } from './parse-process';
import { readHead } from './procfs';
import type { Cache } from './read-process';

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
