import fs from 'node:fs';
import { check } from '../portable/check';
import type { Check } from '../types';
import { verifyReferenceCounts } from './socket-peers';
import { openSocketTables } from './socket-tables';

export const diagnoseLinux = (): Promise<Check[]> =>
  Promise.all([
    check('Other users’ processes', 'limited', 'Hidden parents count as live owners.', () => {
      fs.readFileSync('/proc/1/stat');
      return 'visible, and never touched';
    }),
    check('Ports and clients', 'limited', 'Orphans that hold sockets are only listed.', () => {
      openSocketTables().tcp(process.pid);
      return 'read from /proc/net';
    }),
    check('Closed input', 'limited', 'A server that lost its client under a live parent is missed.', async () => {
      await verifyReferenceCounts();
      return 'detected for pipes and sockets';
    }),
  ]);
