import which from 'which';
import type { Scheduler } from '../types';
import { ask, demand, refusal } from './command';
import { hasJob, withJob, withoutJob } from './cron-table';

/** How Vixie cron's descendants and BusyBox say that the user has no table yet. */
const NO_TABLE = /no crontab for|can't open '[^']*': No such file/i;

const hasCrontab = async (): Promise<boolean> =>
  process.platform !== 'win32' && (await which('crontab', { nothrow: true })) !== null;

export const cron: Scheduler = {
  name: 'cron',
  isAvailable: hasCrontab,
  install: (job) => editTable((table) => withJob(table, job)),
  isActive: async (job) => hasJob(await readTable(), job),

  async uninstall(job) {
    if (await hasCrontab()) await editTable((table) => withoutJob(table, job));
  },

  // WSL and containers often have the program without the daemon. macOS starts its daemon on demand.
  async findObstacle() {
    if (process.platform !== 'linux') return undefined;
    const { default: psList } = await import('ps-list');
    if ((await psList()).some(({ name }) => /^f?crond?$/.test(name))) return undefined;
    return 'No cron daemon was seen running. Start it, for example with `sudo service cron start`.';
  },
};

/** Any other failure must not pass for an empty table, which would then replace the person's own. */
async function readTable(): Promise<string> {
  const result = await ask('crontab', ['-l']);
  if (result.code === 0) return result.stdout;
  if (NO_TABLE.test(result.stderr)) return '';
  throw refusal('crontab', result);
}

async function editTable(edit: (table: string) => string): Promise<void> {
  const table = await readTable();
  const edited = edit(table);
  if (edited === table) return;
  if (table.includes('\uFFFD')) throw new Error('Your crontab is not UTF-8 text, so it was left as it is.');
  await (edited === '' ? demand('crontab', ['-r']) : demand('crontab', ['-'], edited));
}
