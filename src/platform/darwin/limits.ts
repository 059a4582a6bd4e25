// What macOS runs out of. Its limit of terminals is only 511.
import { runSystemTool } from '../helper';
import type { Dialect } from '../portable/dialect';
import { ALL_DESCRIPTORS, readOpenFiles } from '../portable/lsof';
import type { Quota } from '../types';

async function sysctl(...names: string[]): Promise<number[]> {
  const { stdout } = await runSystemTool('sysctl', ['-n', ...names]);
  return stdout.split('\n').map((line) => parseInt(line));
}

export async function readQuotas(dialect: Dialect, pids: readonly number[]): Promise<Map<number, Quota[]>> {
  const [descriptors = NaN, terminals = NaN] = await sysctl('kern.maxfilesperproc', 'kern.tty.ptmx_max');
  const files = await readOpenFiles(dialect, pids, ALL_DESCRIPTORS);
  return new Map(
    [...files].map(([pid, open]): [number, Quota[]] => [
      pid,
      [
        { what: 'descriptors', used: open.length, limit: descriptors },
        { what: 'terminals', used: open.filter(({ name }) => name === '/dev/ptmx').length, limit: terminals },
      ],
    ]),
  );
}

/** Free memory is always low there, since the system keeps what it can as a cache. */
export const readAvailableShare = async (): Promise<number> =>
  ((await sysctl('kern.memorystatus_level'))[0] ?? NaN) / 100;
