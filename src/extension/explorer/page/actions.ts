import type { Action, Row } from '../table';

/** In the order of their buttons. */
export const ACTIONS: readonly { action: Action; title: string; isForOne?: boolean }[] = [
  { action: 'explain', title: 'Explain', isForOne: true },
  { action: 'copyDetails', title: 'Copy Details' },
  { action: 'showTerminal', title: 'Show Terminal', isForOne: true },
  { action: 'keep', title: 'Keep' },
  { action: 'unkeep', title: 'Stop Keeping' },
  { action: 'protect', title: 'Protect' },
  { action: 'unprotect', title: 'Unprotect' },
  { action: 'alwaysReap', title: 'Always Reap This Program' },
  { action: 'kill', title: 'Kill' },
  { action: 'killSessionOrphans', title: "Kill Session's Orphans" },
  { action: 'resume', title: 'Resume Session', isForOne: true },
  { action: 'park', title: 'Park Session…' },
  { action: 'endSession', title: 'End Session…' },
];

/** Each is for those of the rows that offer it. */
export const actionsFor = (rows: readonly Row[]): Action[] =>
  ACTIONS.flatMap(({ action, isForOne }) =>
    rows.some(({ actions }) => actions.includes(action)) && !(isForOne && rows.length > 1) ? action : [],
  );
