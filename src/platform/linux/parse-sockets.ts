// The socket tables of /proc/net.

export interface UnixSocket {
  references: number;
  isListening: boolean;
  isConnected: boolean;
  isStream: boolean;
  path?: string;
}

export interface TcpRow {
  inode: string;
  local: string;
  remote: string;
  port: number;
  remotePort: number;
  state: 'listening' | 'established' | 'other';
}

const UNIX_ROW = /^[\da-f]+: ([\dA-F]+) [\dA-F]+ ([\dA-F]+) ([\dA-F]+) ([\dA-F]+) +(\d+)(?: (.+))?$/gm;
const TCP_ROW = /^ *\d+: ([\dA-F]+:([\dA-F]{4})) ([\dA-F]+:[\dA-F]{4}) ([\dA-F]{2})(?: +\S+){5} +(\d+)/gm;
const ACCEPTS_CONNECTIONS = 0x10000;
const TCP_STATES: Readonly<Record<string, TcpRow['state']>> = { '0A': 'listening', '01': 'established' };
const IPV4_IN_IPV6 = /^0000000000000000FFFF0000/;

/** Each socket with its inode, which is 0 for every connection that has not been accepted yet. */
export const parseUnixTable = (text: string): [string, UnixSocket][] =>
  [...text.matchAll(UNIX_ROW)].map(([, references = '', flags = '', type, state, inode = '', path]) => [
    inode,
    {
      references: parseInt(references, 16),
      isListening: (parseInt(flags, 16) & ACCEPTS_CONNECTIONS) !== 0,
      isConnected: state === '03' || state === '02',
      isStream: type === '0001',
      path,
    },
  ]);

export const parseTcpTable = (text: string): TcpRow[] =>
  [...text.matchAll(TCP_ROW)].map(([, local = '', port = '', remote = '', state = '', inode = '']) => ({
    inode,
    local: local.replace(IPV4_IN_IPV6, ''),
    remote: remote.replace(IPV4_IN_IPV6, ''),
    port: parseInt(port, 16),
    remotePort: parseInt(remote.slice(-4), 16),
    state: TCP_STATES[state] ?? 'other',
  }));

/** Each Unix socket's peer by inode, from `ss -x`, which ends a row with both and prints them as signed numbers. A closed peer is 0. */
export const parseSocketPeers = (text: string): Map<string, string> =>
  new Map(
    [...text.matchAll(/^u_.* (-?\d+) +\S+ (-?\d+) *$/gm)].map(([, inode, peer]) => [
      String(Number(inode) >>> 0),
      String(Number(peer) >>> 0),
    ]),
  );
