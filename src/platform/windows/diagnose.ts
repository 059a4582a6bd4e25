import { count } from '../../text/format';
import { check, NO_SWEEP } from '../portable/check';
import type { Check } from '../types';
import type { SystemCalls } from './api';
import { readOrigin } from './peb';
import { readProcessTable, readTcpSockets } from './system-tables';

export const diagnoseNative = (api: SystemCalls): Promise<Check[]> =>
  Promise.all([
    Promise.resolve<Check>({ name: 'Native addon', status: 'ok', detail: 'loaded; scans need no PowerShell' }),
    check('Session markers', 'limited', NO_SWEEP, () => {
      const self = readProcessTable(api).find(({ pid }) => pid === process.pid);
      if (!self || !readOrigin(api, self, new Set())) throw new Error('Process memory cannot be read');
      return 'environments and working folders are readable';
    }),
    check('Listeners and clients', 'limited', NO_SWEEP, () => {
      return `${count(readTcpSockets(api).length, 'TCP socket')}; named pipes are not seen`;
    }),
  ]);

export async function diagnoseFallback(addonProblem: string, readSockets: () => Promise<unknown[]>): Promise<Check[]> {
  const lost =
    'PowerShell takes over. Scans are slower and cover this logon session only. Without markers and working folders, ' +
    "a crashed session's processes are known only where a hook saw them start. CPU use, nohup and open windows are not seen.";
  return [
    { name: 'Native addon', status: 'limited', detail: `${addonProblem}. ${lost}` },
    await check('Listeners and clients', 'limited', NO_SWEEP, async () => {
      return `${count((await readSockets()).length, 'TCP socket')}, through netstat`;
    }),
  ];
}
