// Picks the sessions to park. The flow checks each again before it acts.
import type { Context } from '../context';
import { isInScope } from '../judge/variables';
import { end } from '../kill/flow';
import { takeLook } from '../kill/kinds/kind';
import { liveSessionsIn } from '../kill/kinds/live-sessions';
import { findPark } from '../kill/kinds/park';
import type { Selected } from '../kill/select';
import { sessionCalled } from '../sessions/called';

export interface ParkSelection {
  /** Without any, every live session is looked at. */
  names?: readonly string[];
  /** Only those that have been idle for this many milliseconds. */
  idle?: number;
  /** Idle ones, the longest idle first, until they hold this many bytes. */
  free?: number;
  /** Nobody will be asked. */
  isUnasked?: boolean;
}

export interface ParkChoice extends Selected {
  names: string[];
  memoryBytes: number;
}

export async function chooseToPark(
  context: Context,
  { names = [], idle, free, isUnasked }: ParkSelection,
): Promise<ParkChoice> {
  const look = takeLook(context);
  const live = (await liveSessionsIn(look)).filter(
    ({ session, agent }) =>
      session.kind !== 'window' && !session.isHost && (names.length > 0 || isInScope(context, agent ?? {})),
  );
  const views = live.map(({ view }) => view);
  const wanted = names.length > 0 ? [...new Set(names.map((name) => sessionCalled(views, name)))] : views;
  const choice: ParkChoice = { targets: [], names: [], passedOver: [], memoryBytes: 0 };
  for (const { key, name, idleMs } of wanted.toSorted((a, b) => (b.idleMs ?? -1) - (a.idleMs ?? -1))) {
    if (choice.memoryBytes >= (free ?? Infinity)) break;
    const mustIdle = idle !== undefined || free !== undefined || names.length === 0;
    const target = { kind: 'park', id: key, ifIdleFor: mustIdle ? (idle ?? 0) : undefined, isUnasked } as const;
    const { shown, passedOver = '' } = await findPark(look, key, target);
    if (!shown) {
      choice.passedOver.push(passedOver);
      continue;
    }
    // Any turn from now on makes its idle time shorter than this. The margin is for clocks.
    choice.targets.push({ ...target, ifIdleFor: mustIdle ? Math.max(idle ?? 0, (idleMs ?? 0) - 100) : undefined });
    choice.names.push(name);
    choice.memoryBytes += shown.memoryBytes ?? 0;
  }
  return choice;
}

/** What `parkIdleAfter` does at the end of a sweep. Gives the names of the sessions. */
export async function parkIdle(context: Context, idle: number, { dryRun }: { dryRun?: boolean }, warnings: string[]) {
  const { targets, names } = await chooseToPark(context, { idle, isUnasked: true });
  if (dryRun || targets.length === 0) return names;
  const ending = await end(context, targets);
  warnings.push(...ending.warnings);
  return names.filter((_, index) => ending.targets.some(({ id, canResume }) => id === targets[index]?.id && canResume));
}
