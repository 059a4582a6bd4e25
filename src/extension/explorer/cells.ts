import type { Usage } from '../../reaper/report';
import { portsOf } from '../../reaper/totals';
import { formatBytes, formatListener } from '../../text/format';
import { folderName, formatAge } from '../ui/words';
import type { Cell, Row } from './table';

/** Each sorts by the figure that it shows, so that rows which read the same do not swap places at every scan. */
export function usageCells({ memoryBytes, cpuPercent, listens }: Partial<Usage>): Row['cells'] {
  const ports = portsOf(listens);
  const bytes = memoryBytes && Number(memoryBytes.toPrecision(3));
  const percent = cpuPercent && Math.round(cpuPercent);
  return {
    ports: ports.length > 0 ? { text: ports.map(formatListener).join(' '), value: ports[0] } : undefined,
    memory: bytes === undefined ? undefined : { text: formatBytes(bytes), value: bytes },
    cpu: percent === undefined ? undefined : { text: `${percent}%`, value: percent },
  };
}

export const ageCell = (ms?: number): Cell | undefined =>
  ms === undefined ? undefined : { text: formatAge(ms), value: ms };

export const folderCell = (folder?: string): Cell | undefined =>
  folder === undefined ? undefined : { text: folderName(folder), title: folder };
