// One word for one thing, in every front end.
import { count, formatDuration, formatListener } from '../../text/format';
import type { SessionView, Standing } from '../report';
import { describeSpent } from '../subagents/render';
import type { Group, Totals } from './types';

const DAY_MS = 24 * 3_600_000;

const WORDS: Record<Standing, { word: string; meaning: string }> = {
  zombie: { word: 'zombie', meaning: 'Zombie: a sweep ends it' },
  review: { word: 'to review', meaning: 'To review: sweeps leave it to you' },
  kept: { word: 'kept', meaning: 'Kept: no sweep ends it' },
  running: { word: 'running', meaning: 'Running: a live session holds it' },
  protected: { word: 'protected', meaning: 'Protected: nothing ends it' },
};

/** For a process that is in no group of the overview, such as a text editor that someone asks about. */
const OUTSIDE = { word: 'left alone', meaning: 'Left alone: no sweep ends it' };

const SESSION_STATES = { live: 'live', ended: 'ended', crashed: 'crashed', unknown: 'end unknown' };

export interface Stood {
  standing?: Standing;
  dueAt?: string;
}

/** "to review", "zombie", "zombie at 14:05". */
export function nameStanding({ standing, dueAt }: Stood): string {
  const { word } = standing ? WORDS[standing] : OUTSIDE;
  return dueAt === undefined ? word : `${word} at ${formatMoment(dueAt)}`;
}

/** The word with what it means: "Kept: no sweep ends it". */
export function describeStanding({ standing, dueAt }: Stood): string {
  if (dueAt !== undefined) return `Zombie: the first sweep after ${formatMoment(dueAt, 'medium')} ends it`;
  return (standing ? WORDS[standing] : OUTSIDE).meaning;
}

/** A time of day does not tick as a countdown does, so text that holds it stays true. */
export function formatMoment(time: string, timeStyle: 'short' | 'medium' = 'short'): string {
  const isFar = Math.abs(Date.parse(time) - Date.now()) > DAY_MS / 2;
  return new Date(time).toLocaleString(undefined, { timeStyle, dateStyle: isFar ? 'short' : undefined });
}

/** "2 zombies", "1 to review", "3 kept": those that there are. */
export const describeTotals = ({
  zombie,
  review,
  kept,
}: Pick<Totals, 'zombie' | 'review'> & Partial<Totals>): string[] =>
  [
    zombie.jobs > 0 && count(zombie.jobs, WORDS.zombie.word),
    review.jobs > 0 && `${review.jobs} ${WORDS.review.word}`,
    kept !== undefined && kept.jobs > 0 && `${kept.jobs} ${WORDS.kept.word}`,
  ].filter((phrase) => phrase !== false);

export const nameState = ({ state, isHost }: Pick<SessionView, 'state' | 'isHost'>): string =>
  isHost ? 'shared' : SESSION_STATES[state];

/** "pay-3d (Claude Code, crashed) in /home/dev/pay". */
export function describeSession(session: Pick<SessionView, 'name' | 'label' | 'state' | 'workspace'>): string {
  const { name, label, workspace } = session;
  return `${name} (${name === label ? '' : `${label}, `}${nameState(session)})${workspace ? ` in ${workspace}` : ''}`;
}

/** ":80 :443 +2". Socket paths are left out. */
export function formatPorts(listens: readonly (number | string)[] = [], max = Infinity): string {
  const ports = listens.filter((listener) => typeof listener === 'number').sort((a, b) => a - b);
  const more = ports.length > max ? [`+${ports.length - max}`] : [];
  return [...ports.slice(0, max).map(formatListener), ...more].join(' ');
}

/** "idle 2h", "at work". Undefined where that is not known. */
export function describeActivity({ activity, idleMs }: Pick<SessionView, 'activity' | 'idleMs'>): string | undefined {
  if (idleMs !== undefined) return `idle ${formatDuration(idleMs)}`;
  return activity && { idle: 'idle', working: 'at work', waiting: 'waiting for an answer' }[activity];
}

/** What tells a session from others in its folder, a phrase each. */
export const describeSubject = ({
  name,
  title,
  branch,
  isUnattended,
}: Pick<SessionView, 'name' | 'title' | 'branch' | 'isUnattended'>): string[] =>
  [
    title !== name && title && `“${title}”`,
    branch && `on ${branch}`,
    isUnattended && 'in tmux, with nobody attached',
  ].flatMap((phrase) => phrase || []);

/** "Spent $1.20, 80k tokens; its subagents $0.42, 138k tokens". */
export function describeSpending({ spent: { own, subagents } = {} }: Pick<Group, 'spent'>): string | undefined {
  const [itself, others] = [own, subagents].map((each) => each && describeSpent(each.costUsd, each.tokens));
  if (itself === undefined) return others && `Its subagents spent ${others}`;
  return `Spent ${itself}${others ? `; its subagents ${others}` : ''}`;
}
