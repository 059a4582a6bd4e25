// An editor window as a session. Its owner is the extension host, which is this process.
import { createHash } from 'node:crypto';
import type { Identity } from '../platform/types';
import { markEnded, markOpen } from '../store/session-marks';
import { type SessionOwner } from '../store/sessions';
import type { Context } from './context';
import { listTable } from './listing';
import type { Table } from './judge/table';
import { HOST_MARKER, TERMINAL_MARKER } from './judge/variables';
import { recordStart, recordTerminals } from './sessions/records';

export interface WindowSession {
  key: string;
  /** For the window's terminals. The same after a reload, or the editor would flag every surviving terminal as stale. */
  terminalEnv: Record<string, string>;
  /** For the extension host's own environment. */
  hostEnv: Record<string, string>;
}

export async function openWindow(context: Context, { workspace }: { workspace?: string }): Promise<WindowSession> {
  const id = createHash('sha256')
    .update(workspace ?? '')
    .digest('hex')
    .slice(0, 16);
  const { key } = await recordStart(context.paths, selfAs('window', await listTable(context)), {
    workspace,
    ids: [id],
  });
  markOpen(context.paths, key);
  return { key, terminalEnv: { [TERMINAL_MARKER]: id }, hostEnv: { [HOST_MARKER]: key } };
}

/** Records the window's terminal shells, by which a terminal's processes are judged after a reload too. */
export async function noteTerminals(context: Context, pids: readonly number[]): Promise<void> {
  const table = await listTable(context);
  await recordTerminals(
    context.paths,
    selfAs('window', table),
    table,
    pids.flatMap((pid) => table.get(pid) ?? []),
  );
}

/** The PIDs of a process and of its ancestors, among which is its terminal's shell. None once it has ended. */
export async function lineageOf(context: Context, process: Identity): Promise<number[]> {
  const table = await listTable(context);
  const info = table.find(process);
  return info ? [info, ...table.ancestorsOf(info)].map(({ pid }) => pid) : [];
}

export function closeWindow({ paths }: Pick<Context, 'paths'>, key: string): void {
  markEnded(paths, key);
}

/** This process as the owner of a session. */
export function selfAs(kind: SessionOwner['kind'], table: Table): SessionOwner {
  const self = table.get(process.pid);
  if (!self) throw new Error('The process listing lacks this very process');
  return { kind, clock: table.snapshot.clock, owner: { pid: self.pid, start: self.start } };
}
