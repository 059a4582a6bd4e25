import type { Attention } from './protocol';

/** Between two looks at whether the sessions' owners still run and what their subagents do, which cost very little. */
export const POLL_MS: Record<Attention, number> = { watching: 2000, visible: 3000, hidden: 5000, away: 5000 };

const SCAN_MS: Record<Attention, number> = { watching: 5000, visible: 60_000, hidden: 60_000, away: 120_000 };
const MAX_SCAN_MS = 300_000;
const REST_PER_SCAN = 20;

/** Between two scans: longer where a scan is slow, as it is through PowerShell. */
export const scanInterval = (attention: Attention, lastScanMs: number): number =>
  Math.min(MAX_SCAN_MS, Math.max(SCAN_MS[attention], lastScanMs * REST_PER_SCAN));
