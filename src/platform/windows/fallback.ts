import { runHelper } from '../helper';
import { isPidInUse } from '../pids';
import { attachTcp } from '../portable/tcp';
import type { Delivery, Platform, Snapshot, Target, TcpSocket } from '../types';
import { LIST_SCRIPT, TARGETS_VARIABLE, TERMINATE_SCRIPT } from './cim-scripts';
import { diagnoseFallback } from './diagnose';
import { startToFileTime } from './file-time';
import { parseCimTable, parseDeliveries, parseNetstat } from './parse-text';
import { createScriptRunner } from './powershell';
import { areListed, keyOf, toSnapshot } from './snapshot';
import { systemFile } from './system-file';
import { terminates } from './terminate';

export interface FallbackPrograms {
  powershell: string;
  netstat: string;
}

const NETSTAT_TIMEOUT_MS = 15_000;
/** A variable holds 32,767 characters. */
const TARGETS_PER_SCRIPT = 1000;

const systemPrograms = (): FallbackPrograms => ({
  powershell: systemFile('WindowsPowerShell\\v1.0\\powershell.exe'),
  netstat: systemFile('netstat.exe'),
});

/** Windows without the addon. CIM has no environments or working folders, so those facts stay absent. */
export function createFallbackPlatform(addonProblem: string, programs = systemPrograms()): Platform {
  const runScript = createScriptRunner(programs.powershell);
  let commands = new Map<string, string>();

  async function list(): Promise<Snapshot> {
    const takenAt = Date.now();
    const processes = parseCimTable(await runScript(LIST_SCRIPT));
    const user = processes.find(({ pid }) => pid === process.pid)?.user;
    if (user === undefined) throw new Error("PowerShell's process list lacks this process");
    commands = new Map(processes.map((info) => [keyOf(info), info.command]));
    return toSnapshot(takenAt, user, processes);
  }

  async function readSockets(): Promise<TcpSocket[]> {
    const { code, stdout } = await runHelper(programs.netstat, ['-ano'], { timeoutMs: NETSTAT_TIMEOUT_MS });
    const sockets = parseNetstat(stdout);
    // Windows always listens on something, such as RPC's port 135.
    if (code !== 0 || sockets.length === 0) throw new Error('netstat listed no sockets');
    return sockets;
  }

  /** Windows has no exec, so the command that was listed for an identity is still its command. */
  async function refuse(targets: readonly Target[]): Promise<(Delivery | undefined)[]> {
    if (targets.some((target) => target.command !== undefined && !commands.has(keyOf(target)))) await list();
    return targets.map(({ command, ...identity }) => {
      if (!Number.isInteger(identity.start)) return 'denied';
      if (!isPidInUse(identity.pid)) return 'gone';
      return command === undefined || command === commands.get(keyOf(identity)) ? undefined : 'changed';
    });
  }

  async function terminate(targets: readonly Target[]): Promise<Map<Target, Delivery | undefined>> {
    const results = new Map<Target, Delivery | undefined>();
    for (let left = [...targets]; left.length > 0; left = left.filter((target) => !results.has(target))) {
      // The script knows a target by its PID, so two with the same PID go in separate runs.
      const batch = [...new Map(left.slice(0, TARGETS_PER_SCRIPT).map((target) => [target.pid, target])).values()];
      const pairs = batch.map(({ pid, start }) => `${pid}:${startToFileTime(start)}`).join(',');
      const output = await runScript(TERMINATE_SCRIPT, { [TARGETS_VARIABLE]: pairs }).catch(() => '');
      const deliveries = parseDeliveries(output);
      for (const target of batch) results.set(target, deliveries.get(target.pid));
    }
    return results;
  }

  const inspectListeners: Platform['inspectListeners'] = (trees) =>
    trees.length === 0 ? Promise.resolve() : attachTcp(trees, readSockets);

  return {
    list,
    inspectOrigin: () => Promise.resolve(),
    inspectActivity: inspectListeners,
    inspectListeners,
    inspectAttachments: () => Promise.resolve(),
    inspectUsage: () => Promise.resolve(),

    async areRunning(identities) {
      const inUse = identities.map(({ pid }) => isPidInUse(pid));
      if (!inUse.includes(true)) return inUse;
      return list().then(
        ({ processes }) => areListed(identities, processes),
        () => inUse,
      );
    },

    async signal(targets, signal) {
      const refusals = await refuse(targets).catch(() => targets.map((): Delivery => 'denied'));
      if (!terminates(signal)) return refusals.map((refusal) => refusal ?? 'sent');
      const accepted = targets.filter((_, index) => refusals[index] === undefined);
      const deliveries = await terminate(accepted);
      return targets.map((target, index) => refusals[index] ?? deliveries.get(target) ?? 'denied');
    },

    diagnose: () => diagnoseFallback(addonProblem, readSockets),
  };
}
