const TICKS_PER_MS = 10_000n;
const MS_FROM_1601_TO_1970 = 11_644_473_600_000n;

/** Rounds down, so that the kernel's 100 ns times and CIM's microseconds give the same number. 0 means "not recorded". */
export const fileTimeToStart = (fileTime: bigint): number =>
  fileTime === 0n ? NaN : Number(fileTime / TICKS_PER_MS - MS_FROM_1601_TO_1970);

export const ticksToMs = (ticks: bigint): number => Number(ticks / TICKS_PER_MS);

export const startToFileTime = (start: number): bigint => (BigInt(start) + MS_FROM_1601_TO_1970) * TICKS_PER_MS;
