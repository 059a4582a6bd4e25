import type { Hit, Machine, Text } from '../types';
import { readSignal } from './common';

/** Whom a `kill` would reach by each of its words: a PID, a process group, or with -1 everything. */
export function targetsOfKill(args: readonly Text[], { processes }: Machine): Hit[] {
  const words = args.map(({ text }) => text);
  const [first = ''] = words;
  if (/^(?:-[lL]|--list|--table)/.test(first)) return [];
  // Only its first word can be a signal. After that, -9 is a process group.
  const signal = words.slice(0, /^(?:-[sn]|--signal)$/.test(first) ? 2 : /^-(?!-$)/.test(first) ? 1 : 0);
  if (readSignal(signal, /^(?:-[sn]|--signal)$/).isHarmless) return [];
  return args.slice(signal.length).flatMap(({ text, isFound = false }) => {
    const number = /^-?\d+$/.test(text) ? Number(text) : 0;
    const reached = processes.filter(
      ({ pid, pgid }) => number === -1 || (number > 0 ? pid === number : number < 0 && pgid === -number),
    );
    return reached.map((info) => ({ info, isLiteral: !isFound && number !== -1 }));
  });
}
