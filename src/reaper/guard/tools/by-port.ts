// The programs that find or end processes by their TCP ports.
import type { ProcessInfo, TcpSocket } from '../../../platform/types';
import type { Machine, Tool } from '../types';
import { asLines, commOf, ownName, readOptions, readSignal } from './common';

const holders = ({ processes }: Machine, sockets: readonly TcpSocket[]): ProcessInfo[] =>
  processes.filter(({ pid }) => sockets.some((socket) => socket.pid === pid));

const isListening = ({ remotePort }: TcpSocket): boolean => remotePort === undefined;

/** "3000,4000-4010". */
const isAmong = (port: number | undefined, list: string): boolean =>
  list.split(',').some((range) => {
    const [from = NaN, to = from] = range.split('-').map(Number);
    return port !== undefined && port >= from && port <= to;
  });

/** Without -sTCP:LISTEN it names the clients too, such as the person's browser. */
const lsof: Tool = ({ args, machine }) => {
  const line = args.join(' ');
  const options = [...line.matchAll(/(?:^| )-([tnPwa]*)(?:i ?(?!-)(\S*)|s ?(\S+)|c ?(\S+))?(?= |$)/g)];
  if (options.map(([whole]) => whole).join('') !== line) return undefined;
  const switches = options.map(([, letters]) => letters).join('');
  const given = (group: number): string[] =>
    options.flatMap((option) => option[group] ?? (group === 2 && /i$/.test(option[0]) ? '' : []));
  const [addresses, [state = ''], names] = [given(2), given(3), given(4)];
  const isInState = (socket: TcpSocket): boolean =>
    state === '' || /(?<!\^)listen/i.test(state) === isListening(socket);
  const isAt = ({ localPort, remotePort }: TcpSocket, address: string): boolean => {
    const [, ports] = /:([\d,-]+)$/.exec(address) ?? [];
    return ports === undefined
      ? /^[46]?(?:tcp)?$/i.test(address)
      : !/^[46]?udp/i.test(address) && (isAmong(localPort, ports) || isAmong(remotePort, ports));
  };
  const named = machine.processes.filter((info) => names.some((name) => commOf(machine, info).startsWith(name)));
  const isBoth = switches.includes('a') && names.length > 0 && addresses.length > 0;
  const sockets = machine.sockets.filter(
    (socket) =>
      isInState(socket) &&
      addresses.some((address) => isAt(socket, address)) &&
      (!isBoth || named.some(({ pid }) => pid === socket.pid)),
  );
  if (addresses.length + names.length === 0) return undefined;
  if (switches.includes('t')) {
    return asLines([...new Set([...holders(machine, sockets), ...(isBoth ? [] : named)])].map(({ pid }) => pid));
  }
  const rows = sockets.map((socket) => {
    const end = isListening(socket)
      ? `*:${socket.localPort} (LISTEN)`
      : `127.0.0.1:${socket.localPort}->127.0.0.1:${socket.remotePort ?? ''} (ESTABLISHED)`;
    return `${nameOf(machine, socket).slice(0, 9)} ${socket.pid} ${ownName()} 20u IPv4 0x0 0t0 TCP ${end}`;
  });
  return rows.length > 0 ? asLines(['COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME', ...rows]) : '';
};

function nameOf(machine: Machine, { pid }: TcpSocket): string {
  const info = machine.table.get(pid);
  return info ? commOf(machine, info).replaceAll(' ', '_') : '-';
}

const fuser: Tool = (call) => {
  const { rest, isHarmless } = readSignal(call.args);
  const { operands, has, value } = readOptions(rest, 'k=kill s=silent v=verbose u=user 4=ipv4 6=ipv6 n:=namespace');
  const ports = operands
    .flatMap((name) => (value('namespace') === 'tcp' ? /^\d+/ : /^\d+(?=\/tcp$)/).exec(name) ?? [])
    .join();
  const found = holders(
    call.machine,
    call.machine.sockets.filter(({ localPort }) => isAmong(localPort, ports)),
  );
  if (has('kill') && !isHarmless) call.hit(found);
  return ports === '' ? undefined : found.map(({ pid }) => ` ${pid}`).join('');
};

/** npm's kill-port ends listeners only. */
const killPort: Tool = (call) => {
  const ports = call.args.includes('udp') ? '' : call.args.join().replace(/[^\d,]/g, '');
  call.hit(
    holders(
      call.machine,
      call.machine.sockets.filter((socket) => isListening(socket) && isAmong(socket.localPort, ports)),
    ),
  );
  return undefined;
};

/** These two are imitated for listeners, as in `ss -ltnp` and `netstat -ano`. */
const ss: Tool = ({ args, machine }) => {
  const port = /:(\d+)/.exec(args.join(' '))?.[1];
  const rows = machine.sockets
    .filter((socket) => isListening(socket) && (port === undefined || isAmong(socket.localPort, port)))
    .map(
      (socket) =>
        `LISTEN 0 511 *:${socket.localPort} *:* users:(("${nameOf(machine, socket)}",pid=${socket.pid},fd=20))`,
    );
  const letters = args.filter((arg) => /^-\w/.test(arg)).join('');
  const lines = [...(letters.includes('H') ? [] : ['State Recv-Q Send-Q Local Peer Process']), ...rows];
  return letters.includes('p')
    ? asLines(/t/.test(letters) && !/u/.test(letters) ? lines : lines.map((line) => `tcp ${line}`))
    : undefined;
};

const netstat: Tool = ({ machine }) =>
  asLines(
    machine.sockets
      .filter(isListening)
      .map((socket) =>
        machine.table.snapshot.capabilities.hasWindowsQuoting
          ? `  TCP    0.0.0.0:${socket.localPort}    0.0.0.0:0    LISTENING    ${socket.pid}`
          : `tcp 0 0 0.0.0.0:${socket.localPort} 0.0.0.0:* LISTEN ${socket.pid}/${nameOf(machine, socket)}`,
      ),
  );

export const BY_PORT: Record<string, Tool> = { lsof, fuser, 'kill-port': killPort, killport: killPort, ss, netstat };
