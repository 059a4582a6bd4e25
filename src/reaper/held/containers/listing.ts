// The containers of every local engine that runs, with as few requests as will do.
import { check } from '../../../platform/portable/check';
import type { Check, ProcessInfo } from '../../../platform/types';
import { messageOf } from '../../../text/errors';
import { count } from '../../../text/format';
import type { Context } from '../../context';
import { identityKey, type Table } from '../../judge/table';
import { listTable } from '../../listing';
import type { Search } from '../types';
import { endpointsOf } from './endpoints';
import { inspectContainer, listContainers, type Container } from './engine';
import { isRunning } from './running';

/** For all that one scan asks. */
const TIME_LIMIT_MS = 800;
const INSPECTED_AT_ONCE = 4;
/** For what changes no process, such as a container's new name. */
const KEPT_MS = 60_000;
const RETRY_MS = 15_000;
const SHIM = /^(?:\S*\/)?(?:conmon|containerd-shim\S*) .*?\b([\da-f]{64})\b/;

interface Answer {
  at: number;
  shims: string;
  /** Absent where it failed. */
  containers?: Container[];
}

const answers = new WeakMap<Context, Map<string, Answer>>();

/** On Linux each container hangs under a process that names it. */
export const shimsIn = (table: Table): Map<string, ProcessInfo> =>
  new Map(
    table.snapshot.processes.flatMap(
      (info) =>
        SHIM.exec(info.command)
          ?.slice(1)
          .map((id) => [id, info] as const) ?? [],
    ),
  );

async function runningEngines(context: Context, table: Table): Promise<string[]> {
  const sockets = endpointsOf(context.env);
  const areRunning = await Promise.all(sockets.map((socket) => isRunning(context, table, socket)));
  return sockets.filter((_, index) => areRunning[index]);
}

/** An engine that fails has none, which `doctor` says. Their details go into `notes`, as far as the time allows. */
export async function containersOf(
  { context, examination, notes, isThorough }: Search,
  shims: Map<string, ProcessInfo>,
): Promise<Container[]> {
  const known = answers.get(context) ?? new Map<string, Answer>();
  answers.set(context, known);
  const signature = [...shims.values()].map(identityKey).join();
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  async function list(socket: string): Promise<Container[]> {
    const last = known.get(socket);
    const age = performance.now() - (last?.at ?? -Infinity);
    const isSettled =
      last?.shims === signature && last.containers?.length === shims.size && shims.size > 0 && age < KEPT_MS;
    if (last && !isThorough && (isSettled || (!last.containers && age < RETRY_MS))) return last.containers ?? [];
    const containers = await listContainers(socket, signal).catch(() => undefined);
    known.set(socket, { at: performance.now(), shims: signature, containers });
    return containers ?? [];
  }
  const lists = await Promise.all((await runningEngines(context, examination.facts.table)).map(list));
  const containers = [...new Map(lists.flat().map((container) => [container.id, container])).values()];

  // One that a sweep may end is looked at anew, since it can have been restarted or given a restart policy.
  const mayBeEnded = (id: string): boolean => {
    const { client } = notes.get(id) ?? {};
    return isThorough && !!client && !examination.facts.table.find(client);
  };
  const stale = containers.filter(({ id }) => mayBeEnded(id));
  for (const { id } of stale) notes.set(id, { ...notes.get(id), details: undefined });
  const queue = containers
    .filter(({ id }) => !notes.get(id)?.details)
    .sort((a, b) => Number(stale.includes(a)) - Number(stale.includes(b)) || a.createdAt - b.createdAt);
  async function work(): Promise<void> {
    for (let next = queue.pop(); next && !signal.aborted; next = queue.pop()) {
      const details = await inspectContainer(next, signal).catch(() => undefined);
      if (details) notes.set(next.id, { ...notes.get(next.id), details });
    }
  }
  await Promise.all(Array.from({ length: INSPECTED_AT_ONCE }, work));
  return containers;
}

export async function diagnoseEngines(context: Context): Promise<Check[]> {
  const name = 'Containers';
  const running = await runningEngines(context, await listTable(context));
  if (running.length === 0) {
    return [{ name, status: 'ok', detail: 'no local engine is running with its API, and none is started' }];
  }
  const loss = 'Its containers are neither shown nor stopped.';
  const ask = async (socket: string): Promise<string> => {
    const containers = await listContainers(socket, AbortSignal.timeout(TIME_LIMIT_MS)).catch((error: unknown) => {
      throw new Error(`The engine at ${socket}: ${messageOf(error)}`, { cause: error });
    });
    return `${count(containers.length, 'container')} at ${socket}`;
  };
  return Promise.all(running.map((socket) => check(name, 'limited', loss, () => ask(socket))));
}
