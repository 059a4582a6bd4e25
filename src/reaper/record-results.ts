import { appendHistory, type KillResult } from '../store/history';
import type { Paths } from '../store/paths';
import { messageOf } from '../text/errors';

/** The kills have happened by now, so a history that cannot be written is a warning and not a failure. */
export async function recordResults(
  paths: Paths,
  trigger: string,
  results: readonly KillResult[],
  warnings: string[],
): Promise<void> {
  const at = new Date().toISOString();
  await appendHistory(
    paths,
    results.map((result) => ({ kind: 'process', at, trigger, ...result })),
  ).catch((error: unknown) => {
    warnings.push(`The history could not be written: ${messageOf(error)}`);
  });
}
