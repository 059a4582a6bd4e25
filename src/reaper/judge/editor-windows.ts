import type { ProcessInfo } from '../../platform/types';
import type { Tie, Facts } from './types';

/**
 * Why a parentless process counts as left behind by an editor window. Terminals survive a reload and the extension
 * host does not, so a terminal's process is judged by the terminal alone, never by the state of the host.
 */
export function whyLeftByWindow(
  { table, sessions }: Facts,
  info: ProcessInfo,
  { session, by }: Tie,
): string | undefined {
  if (by !== 'terminal') {
    return session.state === 'live' || !session.owner ? undefined : 'The extension host that started it has exited';
  }
  if (info.tty !== undefined) return undefined;
  const isOpen =
    info.sid !== undefined && info.sid !== info.pid
      ? table.get(info.sid) !== undefined
      : // Nothing says which terminal it came from, so it may be any that was open when it started.
        sessions
          .filter(({ ids }) => ids.some((id) => session.ids.includes(id)))
          .some(({ terminals = [] }) => terminals.some((shell) => shell.start <= info.start && table.find(shell)));
  return isOpen ? undefined : 'The editor terminal that it was started in has closed';
}
