// TERM to each in its turn, the grace period, KILL to the rest, and confirmation.
import { freeze, lookAgain, MAX_ROUNDS } from './freeze';
import { send, thaw, waitForExit } from './signals';
import { nextTurn, stoppableAmong, type Turn } from './turns';
import { pendingOf, type Kill } from './victims';

const CONFIRM_MS = 2000;
/** After an interrupt, long enough to see most victims go. */
const SETTLE_MS = 200;
/** How often to look for what those who wait for their turn have forked. */
const LOOK_MS = 200;
/** The share of the grace period in which a program has its children to itself. */
const HEAD_START = 2 / 3;

export async function escalate(kill: Kill, grace: number, onSignalled?: () => void): Promise<void> {
  await askInTurns(kill, grace, onSignalled);
  if (kill.interrupted.aborted) {
    await takeTurn(kill, () => nextTurn(kill, true));
    await waitForExit(kill, SETTLE_MS);
  } else await force(kill);
  kill.guard.thawed();
}

async function force(kill: Kill): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS && pendingOf(kill).length > 0; round += 1) {
    await freeze(kill, () => pendingOf(kill));
    await thaw(kill, pendingOf(kill), () => true);
    await waitForExit(kill, CONFIRM_MS);
    for (const victim of pendingOf(kill)) victim.outcome = 'survived';
    await lookAgain(kill);
  }
}

/** Returns once all have gone, or have had their grace period. */
async function askInTurns(kill: Kill, grace: number, onSignalled?: () => void): Promise<void> {
  let overdueAt = kill.now() + grace * HEAD_START;
  const turn = (): Turn => nextTurn(kill, kill.now() >= overdueAt);
  await takeTurn(kill, turn);
  onSignalled?.();
  const begunAt = kill.now();
  overdueAt = begunAt + grace * HEAD_START;
  // The rest run on for now, and a child that was judged between its fork and its exec must not get away by that exec.
  for (const victim of pendingOf(kill)) victim.isPinned &&= victim.askedAt !== undefined;

  // Latecomers add no time, or a parent that forks at each TERM would never get KILL.
  const timeLeft = (): number =>
    pendingOf(kill).reduce((last, { askedAt = 0, isLate }) => Math.max(last, isLate ? 0 : askedAt), begunAt) +
    grace -
    kill.now();
  do {
    const isAnyWaiting = pendingOf(kill).some(({ askedAt }) => askedAt === undefined);
    const running = pendingOf(kill).length;
    // Any exit may make it another's turn.
    const isOver = (): boolean => kill.interrupted.aborted || (isAnyWaiting && pendingOf(kill).length < running);
    if (turn().due.length === 0) {
      await waitForExit(kill, Math.min(timeLeft(), isAnyWaiting ? LOOK_MS : Infinity), isOver);
    }
    if (kill.interrupted.aborted) return;
    if (turn().due.length > 0) await takeTurn(kill, turn);
    else if (pendingOf(kill).length > 0) await lookAgain(kill);
    if (pendingOf(kill).length === 0) await freeze(kill, () => []);
  } while (pendingOf(kill).length > 0 && timeLeft() > 0);
}

/** `turn` is asked again after each look, since a new child may be due too. */
async function takeTurn(kill: Kill, turn: () => Turn): Promise<void> {
  await freeze(kill, () => {
    const { due, held } = turn();
    return [...stoppableAmong(kill, due), ...held];
  });
  const { due, held } = turn();
  const relays = new Set(due.filter(({ info }) => kill.relays.has(info)));
  await send(
    kill,
    due.filter((victim) => !relays.has(victim)),
    'SIGTERM',
  );
  // All of a suspended job is continued: its program cannot clean up with its children stopped.
  const stays = new Set(held);
  const stopped = pendingOf(kill).filter((victim) => relays.has(victim) || (victim.isStopped && !stays.has(victim)));
  await thaw(kill, stopped, (victim) => relays.has(victim));
  if (held.length === 0) kill.guard.thawed();
}
