import path from 'node:path';
import { readSessionFiles } from '../../agents/claude/session-files';
import { listFolder, readFields, statOf, versionOf } from '../../files/read';
import type { Identity, Snapshot } from '../../platform/types';
import { sessionsFolder } from '../../store/session-marks';
import { readSessions } from '../../store/sessions';
import type { Context } from '../context';

/** Start times can be whole seconds. */
const START_RESOLUTION_MS = 1500;
const VERIFY_EVERY_MS = 30_000;
const MAX_IDS = 100;

/** An agent process. Its subagents run inside it and die with it. */
export interface Owner {
  pid?: number;
  isAlive: boolean;
  /** In milliseconds since the epoch. */
  startedAt: number;
  ids: string[];
  currentId?: string;
  workspace?: string;
}

interface KnownOwner extends Owner {
  pid: number;
  /** The process, where it was alive when first looked for. */
  identity?: Identity;
  /** False for one that was missing from a listing which may have come before its start. */
  isCertain: boolean;
}

export type FindOwners = (warnings: string[]) => Promise<Owner[]>;

/** Reads Claude Code's session files and the hooks' records. Processes are listed only when a new agent turns up. */
export function createOwnerFinder({ platform, paths, env }: Context, claudeHome: string): FindOwners {
  let owners = new Map<string, KnownOwner>();
  let clock: Snapshot | undefined;
  let versions: number[] = [];
  let verifiedAt = performance.now();

  function claimsIn(snapshot: Snapshot, warnings: string[]) {
    const recorded = readSessions(paths, snapshot.clock, warnings)
      .filter(({ record }) => record.kind === 'claude')
      .map(({ record }) => ({ ...record, isStartExact: true, id: undefined }));
    const filed = readSessionFiles(snapshot, env).map((file) => ({
      ...file,
      ids: [...(file.adopted?.ids ?? []), ...(file.id ? [file.id] : [])],
    }));
    return [...recorded, ...filed].map((claim) => ({ ...claim, key: `${claim.owner.pid}-${claim.owner.start}` }));
  }

  async function reread(warnings: string[]): Promise<void> {
    let snapshot = clock;
    let claims = snapshot && claimsIn(snapshot, warnings);
    if (!snapshot || !claims?.every(({ key }) => owners.get(key)?.isCertain)) {
      snapshot = await platform.list();
      claims = claimsIn(snapshot, warnings);
    }
    const next = new Map<string, KnownOwner>();
    for (const { key, owner, isStartExact, ids, id, workspace } of claims) {
      const earlier = owners.get(key);
      const known =
        next.get(key) ??
        (earlier?.isCertain ? earlier : undefined) ??
        lookUp(snapshot, owner, isStartExact, claudeHome);
      const allIds = [...new Set([...known.ids, ...ids])].slice(-MAX_IDS);
      next.set(key, { ...known, ids: allIds, currentId: id, workspace: workspace ?? known.workspace });
    }
    // A file that is caught half written does not end its process.
    for (const [key, owner] of owners) if (owner.isAlive && !next.has(key)) next.set(key, owner);
    owners = next;
    const pids = new Set(claims.map(({ owner }) => owner.pid));
    clock = { ...snapshot, processes: snapshot.processes.filter(({ pid }) => pids.has(pid)) };
  }

  // Whether a PID exists costs nothing to ask. Whether it is still the same process costs a helper program on macOS.
  async function verify(): Promise<void> {
    const living = [...owners.values()].filter(({ isAlive }) => isAlive);
    const isDue = process.platform === 'linux' || performance.now() - verifiedAt > VERIFY_EVERY_MS;
    if (living.length === 0 || (!isDue && living.every(({ pid }) => exists(pid)))) return;
    const areRunning = await platform.areRunning(living.flatMap(({ identity }) => identity ?? []));
    for (const [index, owner] of living.entries()) owner.isAlive = areRunning[index] ?? true;
    verifiedAt = performance.now();
  }

  return async (warnings) => {
    const folder = path.join(claudeHome, 'sessions');
    const files = listFolder(folder).map((name) => path.join(folder, name));
    const current = [sessionsFolder(paths), folder, ...files].map((file) => versionOf(statOf(file)));
    if (current.length !== versions.length || current.some((version, index) => version !== versions[index])) {
      if (clock || current.some((version) => version !== 0)) await reread(warnings);
      versions = current;
    }
    await verify();
    return [...owners.values()];
  };
}

function lookUp(snapshot: Snapshot, { pid, start }: Identity, isStartExact: boolean, claudeHome: string): KnownOwner {
  const info = snapshot.processes.find((each) => each.pid === pid && each.state !== 'zombie');
  const lead = start - (info?.start ?? NaN);
  const isAlive = isStartExact ? lead === 0 : lead > -START_RESOLUTION_MS;
  const identity = info && isAlive ? { pid, start: info.start } : undefined;
  const isCertain = isAlive || start < snapshot.now - START_RESOLUTION_MS;
  // A start that is worked out from the time since boot moves when the clock is set, as it is when a WSL machine wakes.
  const reported = Number(readFields(path.join(claudeHome, 'sessions', `${pid}.json`))?.startedAt) || Infinity;
  const startedAt = Math.min(reported, snapshot.takenAt - snapshot.now + (identity?.start ?? start));
  return { pid, identity, isAlive, isCertain, startedAt, ids: [] };
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
