// What the fallback's programs print.
import type { Delivery, ProcessInfo, TcpSocket } from '../types';
import { fileTimeToStart } from './file-time';

const CIM_ROW = /^(\d{1,10})\|(\d{1,10})\|(\d{1,19})\|(\d*)\|(\d*)\|([\d,]*)\|([\d,]*)$/;

/**
 * Rows of "pid|ppid|FILETIME|logon session|working set|executable|command line;". Asking CIM for owners takes one call per
 * process, so the logon session stands in for the user here; the real owner is checked before a kill.
 */
export function parseCimTable(output: string): ProcessInfo[] {
  return rowsBeforeEnd(output)
    .map((line): ProcessInfo => {
      const [, pid, ppid, fileTime, session, rss, executable = '', command = ''] = CIM_ROW.exec(line) ?? [];
      if (fileTime === undefined) throw new Error('PowerShell printed a row that is not a process');
      return {
        pid: Number(pid),
        ppid: Number(ppid),
        start: fileTimeToStart(BigInt(fileTime)),
        // The command line of a process that we may not open is empty.
        user: session && command ? `logon session ${session}` : undefined,
        command: fromCodeUnits(command),
        executable: fromCodeUnits(executable),
        rssBytes: Number(rss),
      };
    })
    .filter(({ pid }) => pid > 0);
}

export function parseDeliveries(output: string): Map<number, Delivery> {
  const rows = output.matchAll(/^(\d+) (sent|gone|changed|denied)\r?$/gm);
  return new Map([...rows].map(([, pid, delivery]) => [Number(pid), delivery as Delivery]));
}

/** `netstat -ano`. Its headings and states are translated, so a listener is known by its remote port of 0. */
export function parseNetstat(output: string): TcpSocket[] {
  const rows = output.matchAll(/^ *TCP +\S+:(\d+) +\S+:(\d+) [^\r\n]* (\d+) *\r?$/gm);
  return [...rows].map(([, local, remote, pid]) => ({
    pid: Number(pid),
    localPort: Number(local),
    ...(remote === '0' ? {} : { remotePort: Number(remote) }),
  }));
}

/** Line breaks mean nothing, so a host that wraps its output at the console's width does no harm. */
function rowsBeforeEnd(output: string): string[] {
  const rows = output.replace(/\s/g, '').split(';');
  if (rows.pop() === 'end') return rows;
  throw new Error(output.trim() === '' ? 'PowerShell printed nothing' : "PowerShell's output is incomplete");
}

const fromCodeUnits = (list: string): string =>
  list === '' ? '' : Buffer.from(Uint16Array.from(list.split(','), Number).buffer).toString('utf16le');
