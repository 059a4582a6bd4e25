// What the process table alone says of the daemons and their clients.
import type { ProcessInfo } from '../../platform/types';
import type { Context } from '../context';
import type { Table } from '../judge/table';
import { inspectOrigin } from '../listing';
import { containerImageOf } from '../programs/servers';
import { portsOf, usageOf } from '../totals';

const DAEMONS = {
  tmux: /^(?:\S*\/)?tmux(?::| |$)/,
  pm2: /^PM2 v\S+ God Daemon|[\\/]pm2[\\/]lib[\\/]Daemon\.js/,
};

/** A tmux client has no children, and a server without any has no session. */
export const daemonsOf = (table: Table, kind: keyof typeof DAEMONS): ProcessInfo[] =>
  table.own((info) => DAEMONS[kind].test(info.command) && table.childrenOf(info).length > 0);

/** Every `docker run` and `podman run`. Docker Desktop's own copy below one is left out. */
export function containerClientsIn(table: Table): ProcessInfo[] {
  const isClient = (info?: ProcessInfo): boolean =>
    !!info && /docker|podman/.test(info.command) && containerImageOf(table.programOf(info).invocation) !== undefined;
  return table.own((info) => info.state !== 'zombie' && isClient(info) && !isClient(table.parentOf(info)));
}

/** Reads the ports, memory and folders of trees whose processes are ours to see. */
export async function inspectMembers(context: Context, members: readonly ProcessInfo[]) {
  await inspectOrigin(context, members);
  await context.platform.inspectListeners([members]);
  await context.platform.inspectUsage(members);
  const { listens, memoryBytes } = usageOf(members);
  return { ports: portsOf(listens), memoryBytes };
}
