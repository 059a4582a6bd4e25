import { setTimeout as sleep } from 'node:timers/promises';
import type { Row } from '../../reaper/subagents/row';
import { readSessionTable } from '../../reaper/subagents/session-table';
import type { Paths } from '../../store/paths';
import type { Fields } from '../../text/fields';
import { foldersOf } from './input';

const WAIT_MS = 600;
const RETRY_MS = 60;

/** Claude Code writes its files about a tenth of a second late, so a hook can be ahead of them. */
export async function readSettledTable(paths: Paths, input: Fields, isSettled: (rows: Row[]) => boolean) {
  const deadline = performance.now() + WAIT_MS;
  for (;;) {
    const rows = await readSessionTable(paths, await foldersOf(input));
    if (isSettled(rows) || performance.now() > deadline) return rows;
    await sleep(RETRY_MS);
  }
}
