// Whether an engine is running already, by the process table. Docker's socket unit starts the daemon at any connection,
// and a request wakes Docker Desktop's sleeping machine.
import { statOf } from '../../../files/read';
import type { Identity, ProcessInfo } from '../../../platform/types';
import type { Context } from '../../context';
import type { Table } from '../../judge/table';

/** The first whose `socket` matches decides. Each of its `processes` must match some command line. */
const ENGINES: readonly { socket: RegExp; processes: RegExp[] }[] = [
  {
    socket: /\/\.docker\/(?:run|desktop)\/|com\.docker\.|docker-desktop|pipe\/docker/i,
    processes: [
      /com\.docker\.(?:backend|proxy)|docker-desktop-user-distro|dockerd/i,
      /com\.docker\.(?:virtualization|krun|hyperkit)|VirtualMachine|qemu-system|docker-desktop|dockerd/,
    ],
  },
  { socket: /colima\/|\/\.rd\/|\/lima\//, processes: [/limactl\S* hostagent/] },
  { socket: /\/\.orbstack\//, processes: [/OrbStack Helper/] },
  { socket: /podman\/machine\/|podman-machine/, processes: [/gvproxy|win-sshproxy/] },
];
const NATIVE = /^(?:\S*\/)?(?:dockerd|podman (?:\S+ )*system service)(?: |$)/;
/** These listen for an engine that is not there yet, or that is on another machine. */
const STAND_INS = /^(?:systemd\S*|launchd|s?ssh|autossh|sshd\S*|socat)$/;

const holders = new Map<string, Identity[]>();

export async function isRunning(context: Context, table: Table, socket: string): Promise<boolean> {
  const runs = (pattern: RegExp): boolean => table.snapshot.processes.some(({ command }) => pattern.test(command));
  const engine = ENGINES.find((each) => each.socket.test(socket));
  if (engine) return engine.processes.every(runs);
  // Another user's listener cannot be seen.
  if (statOf(socket)?.uid !== process.getuid?.()) {
    return runs(/^(?:\S*\/)?dockerd(?: |$)/) && /^(?:\/var)?\/run\/docker\.sock$/.test(socket);
  }
  if (!holders.get(socket)?.some((holder) => table.find(holder))) {
    holders.set(socket, await servingAt(context, table, socket));
  }
  return holders.get(socket)?.length !== 0;
}

async function servingAt({ platform }: Context, table: Table, socket: string): Promise<ProcessInfo[]> {
  const name = `/${socket.split('/').slice(-2).join('/')}`;
  async function among(processes: ProcessInfo[]): Promise<ProcessInfo[]> {
    // Copies, since a listener's clients are counted by tree.
    const copies = processes.map((info) => ({ ...info }));
    await platform.inspectListeners(copies.map((info) => [info]));
    return copies.filter(({ listens }) => listens?.some((listener) => String(listener).endsWith(name)));
  }
  const likely = await among(table.own(({ command }) => NATIVE.test(command)));
  return likely.length > 0
    ? likely
    : among(table.own((info) => !STAND_INS.test(table.programOf(info).invocation.stem)));
}
