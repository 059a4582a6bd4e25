// The system's binary structures, in their 64-bit layouts. Each parser throws on data that is cut short.
import type { TcpSocket } from '../types';
import { fileTimeToStart, ticksToMs } from './file-time';

export interface SystemProcess {
  pid: number;
  ppid: number;
  start: number;
  /** The executable's file name. */
  name: string;
  threads: number;
  cpuMs: number;
  rssBytes: number;
  /** The private working set, which is Task Manager's "Memory". */
  privateBytes: number;
}

const PROCESS_ENTRY_BYTES = 0x100;

/** A chain of SYSTEM_PROCESS_INFORMATION, in a buffer that lay at `address`. */
export function parseProcessTable(table: Buffer, address: bigint): SystemProcess[] {
  const rows: SystemProcess[] = [];
  for (let at = 0; ;) {
    rows.push({
      pid: table.readUInt32LE(at + 0x50),
      ppid: table.readUInt32LE(at + 0x58),
      start: fileTimeToStart(table.readBigUInt64LE(at + 0x20)),
      name: parseUnicodeString(table, at + 0x38, address),
      threads: table.readUInt32LE(at + 0x04),
      cpuMs: ticksToMs(table.readBigUInt64LE(at + 0x28) + table.readBigUInt64LE(at + 0x30)),
      rssBytes: Number(table.readBigUInt64LE(at + 0x90)),
      privateBytes: Number(table.readBigUInt64LE(at + 0x08)),
    });
    const next = table.readUInt32LE(at);
    if (next === 0) return rows;
    if (next < PROCESS_ENTRY_BYTES) throw new RangeError('The process table has overlapping entries');
    at += next;
  }
}

/** A UNICODE_STRING whose text is in the same buffer. */
export function parseUnicodeString(buffer: Buffer, at: number, address: bigint): string {
  const length = buffer.readUInt16LE(at);
  if (length === 0) return '';
  const from = Number(buffer.readBigUInt64LE(at + 8) - address);
  if (from < 0 || from + length > buffer.length) throw new RangeError('A string lies outside its buffer');
  return buffer.toString('utf16le', from, from + length);
}

/** A TOKEN_USER, as "S-1-5-21-...". */
export function parseTokenUser(token: Buffer, address: bigint): string {
  const at = Number(token.readBigUInt64LE(0) - address);
  const parts = Array.from({ length: token.readUInt8(at + 1) }, (_, index) => token.readUInt32LE(at + 8 + 4 * index));
  return ['S', token.readUInt8(at), token.readUIntBE(at + 2, 6), ...parts].join('-');
}

/** Names on Windows ignore case; the result spells them as `variables` does. */
export function parseEnvironment(block: Buffer, variables: ReadonlySet<string>): Record<string, string> {
  const wanted = new Map([...variables].map((name) => [name.toUpperCase(), name]));
  const env: Record<string, string> = {};
  // The last piece is not NUL-terminated, and whatever follows the first empty entry is stale.
  for (const entry of block.toString('utf16le').split('\0').slice(0, -1)) {
    if (entry === '') return env;
    const equals = entry.indexOf('=', 1);
    const name = equals === -1 ? undefined : wanted.get(entry.slice(0, equals).toUpperCase());
    if (name !== undefined) env[name] ??= entry.slice(equals + 1);
  }
  throw new RangeError('The environment block has no end');
}

/** Offsets in MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID. */
const TCP_ROWS = {
  4: { size: 24, state: 0, localPort: 8, remotePort: 16, pid: 20 },
  6: { size: 56, state: 48, localPort: 20, remotePort: 44, pid: 52 },
};
const TCP_STATE = { listen: 2, established: 5 };

export function parseTcpTable(table: Buffer, version: 4 | 6): TcpSocket[] {
  const row = TCP_ROWS[version];
  const sockets: TcpSocket[] = [];
  const ownerless: TcpSocket[] = [];
  for (let left = table.readUInt32LE(0), at = 4; left > 0; left--, at += row.size) {
    const socket = { pid: table.readUInt32LE(at + row.pid), localPort: table.readUInt16BE(at + row.localPort) };
    const state = table.readUInt32LE(at + row.state);
    const remote = state !== TCP_STATE.listen && { remotePort: table.readUInt16BE(at + row.remotePort) };
    (socket.pid === 0 && state === TCP_STATE.established ? ownerless : sockets).push({ ...socket, ...remote });
  }
  // An open connection that names no owner, as under Wine, is still a client of whoever listens on its port.
  const listenerOn = (port: number) => sockets.find(({ localPort, remotePort }) => localPort === port && !remotePort);
  return [...sockets, ...ownerless.map((socket) => ({ ...socket, pid: listenerOn(socket.localPort)?.pid ?? 0 }))];
}
