import fs from 'node:fs';
import { messageOf } from '../../text/errors';
import type { Check } from '../types';
import { readPeerlessSockets } from './socket-peers';
import { openSocketTables } from './socket-tables';

export async function diagnoseLinux(): Promise<Check[]> {
  return [
    await check('Other users’ processes', 'visible, and never touched', 'they count as live owners', () =>
      fs.readFileSync('/proc/1/stat'),
    ),
    await check('Ports and clients', 'read from /proc/net', 'orphans that hold sockets are only listed', () =>
      openSocketTables().tcp(process.pid),
    ),
    await check(
      'Closed input',
      'detected with ss',
      'a server that lost its client under a live parent is missed; install iproute2',
      readPeerlessSockets,
    ),
  ];
}

async function check(name: string, works: string, loss: string, attempt: () => unknown): Promise<Check> {
  try {
    await attempt();
    return { name, status: 'ok', detail: works };
  } catch (error) {
    return { name, status: 'limited', detail: `${messageOf(error)}: ${loss}` };
  }
}
