import type { TcpSocket } from '../types';
import type { SystemCalls } from './api';
import { parseProcessTable, parseTcpTable, type SystemProcess } from './parse-structures';

const SYSTEM_PROCESS_INFORMATION = 5;
const STATUS_INFO_LENGTH_MISMATCH = 0xc0000004 | 0;
const ERROR_INSUFFICIENT_BUFFER = 122;
const TCP_TABLE_OWNER_PID_ALL = 5;
const ADDRESS_FAMILY = { 4: 2, 6: 23 };
const MAX_TABLE_BYTES = 256 * 1024 * 1024;

let processTableBytes = 512 * 1024;

/** Every running process, in one call that needs no access to any of them. */
export function readProcessTable(api: SystemCalls): SystemProcess[] {
  for (; processTableBytes <= MAX_TABLE_BYTES; processTableBytes *= 2) {
    const table = Buffer.allocUnsafeSlow(processTableBytes);
    const status = api.querySystem(SYSTEM_PROCESS_INFORMATION, table, table.length, null);
    if (status === STATUS_INFO_LENGTH_MISMATCH) continue;
    if (status < 0) throw new Error(`NtQuerySystemInformation failed with 0x${(status >>> 0).toString(16)}`);
    // PID 0 is the idle counter, and a process with no threads has exited.
    const rows = parseProcessTable(table, api.addressOf(table)).filter(({ pid, threads }) => pid > 0 && threads > 0);
    if (!rows.some(({ pid }) => pid === process.pid)) throw new Error('The process table lacks this process');
    return rows;
  }
  processTableBytes = MAX_TABLE_BYTES;
  throw new Error('The process table is too large');
}

export const readTcpSockets = (api: SystemCalls): TcpSocket[] => [...readTcpTable(api, 4), ...readTcpTable(api, 6)];

function readTcpTable(api: SystemCalls, version: 4 | 6): TcpSocket[] {
  const size = Buffer.alloc(4);
  for (let bytes = 64 * 1024; bytes <= MAX_TABLE_BYTES; bytes *= 4) {
    const table = Buffer.alloc(bytes);
    size.writeUInt32LE(bytes);
    const error = api.getTcpTable(table, size, 0, ADDRESS_FAMILY[version], TCP_TABLE_OWNER_PID_ALL, 0);
    if (error === 0) return parseTcpTable(table, version);
    if (error !== ERROR_INSUFFICIENT_BUFFER) throw new Error(`GetExtendedTcpTable failed with error ${error}`);
  }
  throw new Error('The TCP table is too large');
}

/** A console's window is reported as its client's, and a leaked server can be left holding one. */
const CONSOLE_CLASSES = new Set(['ConsoleWindowClass', 'PseudoConsoleWindow']);
/** The walk follows the stacking order, which can change under it and lead in a circle. */
const MAX_WINDOWS = 20_000;

/** The processes that show a window of their own on this desktop. */
export function readWindowOwners(api: SystemCalls): Set<number> {
  const owners = new Set<number>();
  const out = Buffer.alloc(512);
  let window = api.findWindow(0, 0, null, null);
  for (let seen = 0; window !== 0 && seen < MAX_WINDOWS; seen++, window = api.findWindow(0, window, null, null)) {
    if (!api.isWindowVisible(window)) continue;
    const length = api.getWindowClass(window, out, out.length / 2);
    if (CONSOLE_CLASSES.has(out.toString('utf16le', 0, 2 * length))) continue;
    if (api.getWindowOwner(window, out) !== 0) owners.add(out.readUInt32LE());
  }
  return owners;
}
