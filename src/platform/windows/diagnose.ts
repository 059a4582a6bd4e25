import { count } from '../../text/format';
import { check, NO_LISTING, NO_SWEEP } from '../portable/check';
import type { Check, Platform } from '../types';
import type { Api } from './api';
import { readOrigin } from './peb';
import { readProcessTable, readTcpSockets } from './system-tables';

export const diagnoseNative = (api: Api): Promise<Check[]> =>
  Promise.all([
    check('Process list', 'failed', NO_LISTING, () => {
      return `${count(readProcessTable(api).length, 'process', 'processes')}, through the native addon`;
    }),
    check('Session markers', 'limited', NO_SWEEP, () => {
      const self = readProcessTable(api).find(({ pid }) => pid === process.pid);
      if (!self || !readOrigin(api, self, new Set())) throw new Error('Process memory cannot be read');
      return 'environments and working folders are readable';
    }),
    check('Listeners and clients', 'limited', NO_SWEEP, () => {
      return `${count(readTcpSockets(api).length, 'TCP socket')}; named pipes are not seen`;
    }),
  ]);

export async function diagnoseFallback(
  addonProblem: string,
  list: Platform['list'],
  readSockets: () => Promise<unknown[]>,
): Promise<Check[]> {
  const lost =
    'PowerShell takes over. Scans are slower and cover this logon session only. Without markers and working folders, ' +
    "a crashed session's processes are known only where a hook saw them start. CPU use, nohup and open windows are not seen.";
  return [
    { name: 'Native addon', status: 'limited', detail: `${addonProblem}. ${lost}` },
    await check('Process list', 'failed', NO_LISTING, async () => {
      return `${count((await list()).processes.length, 'process', 'processes')}, through PowerShell`;
    }),
    await check('Listeners and clients', 'limited', NO_SWEEP, async () => {
      return `${count((await readSockets()).length, 'TCP socket')}, through netstat`;
    }),
  ];
}
