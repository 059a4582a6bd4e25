import type { Identity } from '../types';

export const keyOf = ({ pid, start }: Identity): string => `${pid}@${start}`;

export function areListed(identities: readonly Identity[], table: readonly Identity[]): boolean[] {
  const starts = new Map(table.map(({ pid, start }) => [pid, start]));
  return identities.map(({ pid, start }) => {
    const listed = starts.get(pid);
    return listed !== undefined && (listed === start || Number.isNaN(listed) || Number.isNaN(start));
  });
}
