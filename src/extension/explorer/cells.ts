import { formatPorts, type Figures } from '../../api/presenting';
import { formatBytes } from '../../text/format';
import { folderName, formatAge } from '../ui/words';
import type { Cell, Row } from './table';

/** Each sorts by the figure that it shows, so that rows which read the same do not swap places at every scan. */
export function figureCells({ memoryBytes, cpuPercent, ports, ageMs }: Figures): Row['cells'] {
  const bytes = Number(memoryBytes.toPrecision(3));
  const percent = cpuPercent && Math.round(cpuPercent);
  return {
    ports: ports.length > 0 ? { text: formatPorts(ports), value: ports[0] } : undefined,
    memory: bytes > 0 ? { text: formatBytes(bytes), value: bytes } : undefined,
    cpu: percent === undefined ? undefined : { text: `${percent}%`, value: percent },
    age: ageMs === undefined ? undefined : { text: formatAge(ageMs), value: ageMs },
  };
}

export const folderCell = (folder?: string): Cell | undefined =>
  folder === undefined ? undefined : { text: folderName(folder), title: folder };
