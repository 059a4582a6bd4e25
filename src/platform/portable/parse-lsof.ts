// lsof's output for programs (-F): one field on each line, named by its first character.
import type { Stream, TcpSocket } from '../types';

export interface OpenFile {
  /** A number, or a word such as "cwd". */
  fd: string;
  type: string;
  /** For a socket or pipe on macOS, its kernel address. */
  device: string;
  protocol: string;
  name: string;
}

export const LSOF_FIELDS = 'pftdPn';

/** Until its line comes. An empty name would say that a pipe's other end is closed. */
const UNNAMED = '?';

const FIELDS = { t: 'type', d: 'device', P: 'protocol', n: 'name' } as const;

export function parseLsof(output: string): Map<number, OpenFile[]> {
  const byPid = new Map<number, OpenFile[]>();
  let files: OpenFile[] = [];
  for (const line of output.split('\n')) {
    const [field, value] = [line.charAt(0), line.slice(1)];
    const file = files.at(-1);
    if (field === 'p') byPid.set(Number(value), (files = []));
    else if (field === 'f') files.push({ fd: value, type: '', device: '', protocol: '', name: UNNAMED });
    else if (file && field in FIELDS) file[FIELDS[field as keyof typeof FIELDS]] = decodeBytes(value);
  }
  return byPid;
}

/** In the C locale, lsof prints each byte of a non-ASCII character as \xNN. */
const decodeBytes = (text: string): string =>
  text.replace(/(?:\\x[89a-f][\da-f])+/g, (run) => Buffer.from(run.replaceAll('\\x', ''), 'hex').toString());

/** An address proves nothing, since it can outlast its socket: see `peerAddressOf`. */
export function streamOf({ type, name }: OpenFile): Stream | undefined {
  if (name === '/dev/null') return 'null';
  if (/^\/dev\/(tty|pts\/|console$)/.test(name)) return 'terminal';
  if (type === 'REG' || type === 'VREG') return 'file';
  // Anyone can open a named pipe at any time.
  if (type === 'FIFO' && name.startsWith('/')) return 'peer-alive';
  // On macOS a pipe's name is its other end's address, for as long as that is open.
  if (type === 'PIPE') return /^(?:,? ?cnt=\d+)?$/.test(name) ? 'peer-gone' : undefined;
  return type === 'unix' && name === '->(none)' ? 'peer-gone' : undefined;
}

export const filePathOf = (file: OpenFile | undefined): string | undefined =>
  file && streamOf(file) === 'file' ? file.name : undefined;

/** The `device` of the other end of a pipe or socket, where lsof gives it. A count follows while a pipe holds unread bytes. */
export const peerAddressOf = ({ name }: OpenFile): string | undefined =>
  /^->(0x[\da-f]+)(?:, cnt=\d+)?$/.exec(name)?.[1];

/** The path that a Unix socket is bound to. Linux's lsof appends the socket's type. */
export const socketPathOf = ({ type, name }: OpenFile): string | undefined =>
  type === 'unix' && /^[/@]/.test(name) ? name.replace(/ type=[A-Z]+( \(\w+\))?$/, '') : undefined;

export function tcpSocketOf(pid: number, { protocol, name }: OpenFile): TcpSocket | undefined {
  if (protocol !== 'TCP') return undefined;
  const [localPort, remotePort] = name.split('->').map((address) => Number(address.split(':').at(-1)));
  if (!localPort) return undefined;
  return remotePort ? { pid, localPort, remotePort } : { pid, localPort };
}
