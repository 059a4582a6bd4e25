// tmux sessions as things that an agent's session holds.
import path from 'node:path';
import { agentOf } from '../../../agents';
import type { ProcessInfo } from '../../../platform/types';
import { groupBy } from '../../../text/group';
import type { Context } from '../../context';
import { identityKey, subtreeOf, type Table } from '../../judge/table';
import type { Facts, Session } from '../../judge/types';
import { isInScope } from '../../judge/variables';
import { inspectOrigin } from '../../listing';
import { folderOf } from '../../programs/places';
import { mentions } from '../../programs/words';
import { textsOf } from '../../views';
import { daemonsOf, inspectMembers } from '../daemons';
import type { Held, Search } from '../types';
import { panesOf, runTmux, socketOf, type Pane } from './server';

/** Where an agent runs its teams, in a server that is named for it. */
const teamLeadOf = ({ sessions }: Facts, socket: string, server: ProcessInfo): Session | undefined =>
  sessions.findLast(({ kind, owner }) => {
    const pid = agentOf(kind)?.teamSocket?.exec(path.basename(socket))?.[1];
    return owner?.pid === Number(pid) && owner.start <= server.start;
  });

export async function find({ context, examination: { facts }, notes, isThorough }: Search): Promise<Held[]> {
  const { table, sessions } = facts;
  const wasAskedFor = sessions.some(({ daemonCalls }) => daemonCalls?.some(({ command }) => command.includes('tmux')));
  const found: Held[] = [];
  for (const server of daemonsOf(table, 'tmux')) {
    const shells = table.childrenOf(server).filter(({ state }) => state !== 'zombie');
    await inspectOrigin(context, [server, ...shells]);
    // Each pane is told where its server listens.
    const socket = shells.map(socketOf).find(Boolean);
    const isKnown = [...notes.keys()].some((id) => id.startsWith(`${identityKey(server)}-`));
    const lead = socket === undefined ? undefined : teamLeadOf(facts, socket, server);
    const isOfInterest =
      isThorough || wasAskedFor || isKnown || !!lead || shells.some(({ isFolderDeleted }) => isFolderDeleted);
    if (!isOfInterest || !isInScope(context, server)) continue;
    const address = path.resolve(server.cwd ?? '', socket ?? (await listenerOf(context, server)));
    const panes = (await panesOf(address, isThorough ? 0 : undefined)).filter(
      ({ serverPid }) => Number(serverPid) === server.pid,
    );
    for (const own of groupBy(panes, ({ id }) => id).values()) {
      found.push({
        ...(await sessionOf(context, table, own)),
        id: `${identityKey(server)}-${own[0].id.slice(1)}`,
        session: lead,
        stop: () => stop(address, own[0]),
      });
    }
  }
  return found;
}

/** macOS hides a shell's environment. */
async function listenerOf({ platform }: Context, server: ProcessInfo): Promise<string> {
  await platform.inspectListeners([[server]]);
  return String(server.listens?.[0]);
}

async function sessionOf(context: Context, table: Table, panes: readonly [Pane, ...Pane[]]) {
  const [{ name, createdAt, attached, lastAttached, folder }] = panes;
  const tops = panes.flatMap(({ pid }) => table.get(Number(pid)) ?? []);
  const members = tops.flatMap((top) => subtreeOf(table, top, ({ state }) => state !== 'zombie'));
  const usage = await inspectMembers(context, members);
  const leaves = members.filter((info) => table.childrenOf(info).length === 0);
  return {
    kind: 'tmux' as const,
    name,
    label: 'tmux session',
    command: [...new Set(leaves.map((info) => textsOf(table, info).command))].join(', '),
    cwd: folderOf(leaves[0] ?? {}) ?? folder,
    startedAt: Number(createdAt) * 1000,
    ...usage,
    members,
    isFolderDeleted: leaves.length > 0 && leaves.every(({ isFolderDeleted }) => isFolderDeleted),
    isAdopted: Number(lastAttached) > 0,
    isAttended: attached !== '0',
    note: 'What runs in a tmux session ends with it, unless another session shares its window. Other sessions stay.',
    // Without a name it gets a number, and a name may come from a variable.
    isAskedBy: (command: string) =>
      command.includes('tmux') &&
      (mentions(command, name) || (/-\w*s\b/.test(command) ? /-\w*s\s*\S*\$/.test(command) : /^\d+$/.test(name))),
  };
}

/** By its id, since tmux also takes a name for the start of another. */
async function stop(socket: string, { id }: Pane): Promise<void> {
  const { code, stderr } = await runTmux(socket, 'kill-session', '-t', id);
  await panesOf(socket, 0);
  if (code !== 0) throw new Error(stderr.trim());
}
