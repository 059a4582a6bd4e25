import { appendHistory, type HistoryEntry, type Intent, type KillResult } from '../../store/history';
import type { Paths } from '../../store/paths';
import { messageOf } from '../../text/errors';

export type Journal = ReturnType<typeof openJournal>;

/** One kill's lines in the history. A history that cannot be written is a warning: a full disk may be why we kill. */
export function openJournal(paths: Paths, trigger: string, warnings: string[]) {
  const at = new Date().toISOString();
  const append = (entries: (HistoryEntry | Intent)[]): Promise<void> =>
    appendHistory(paths, entries).catch((error: unknown) => {
      const warning = `The history could not be written: ${messageOf(error)}`;
      if (!warnings.includes(warning)) warnings.push(warning);
    });
  return {
    intend: (victims: readonly Omit<KillResult, 'outcome'>[]) =>
      append(victims.map((victim) => ({ kind: 'intent', at, trigger, ...victim }))),
    settle: (results: readonly KillResult[]) =>
      append(results.map((result) => ({ kind: 'process', at, trigger, ...result }))),
  };
}
