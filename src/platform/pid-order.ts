/** Unix hands PIDs out in a circle. Whether `pid` came up as the count went on from `from` to `to`. */
export const isBetweenPids = (from: number, pid: number, to: number): boolean =>
  from <= to ? from < pid && pid <= to : from < pid || pid <= to;
