// What makes a job a runaway. Each sign completes a sentence that begins with the job's name.
import type { Quota } from '../../platform/types';
import type { Config } from '../../store/config-schema';
import type { JobReading } from '../../store/readings';
import { formatBytes, formatDuration } from '../../text/format';
import type { JobEntry } from '../overview/types';
import type { SessionView } from '../report';

/** In each half of the time. */
const LEAST_GROWTH = 1.05;
/** A build or a test run is meant to be heavy, so it has this many times as long. */
const PATIENCE = 6;
const HAS_AN_END =
  /(?:^|[\s/:])(?:build|compile|check|tests?|bench|lint|install|tsc|g?make|ninja|cargo|rustc|gradlew?|mvn|py\.?test|jest|vitest|cc1plus|ld)(?=$|[\s:])/;
const HAS_NO_END = /\s(?:--)?(?:watch|serve|dev|start)\b|\bcargo run\b/;

export interface Watched {
  job: JobEntry;
  session?: SessionView;
  /** Oldest first, and not counting `now`. */
  earlier: readonly JobReading[];
  now: JobReading;
  quotas: readonly Quota[];
  totalBytes: number;
}

type Sign = (watched: Watched, settings: Config['runaway']) => string | false | undefined;

const spanFor = ({ command }: JobEntry, after: number): number =>
  HAS_AN_END.test(command) && !HAS_NO_END.test(command) ? after * PATIENCE : after;

const growth: Sign = ({ job, earlier, now, totalBytes }, { after, memoryPercent }) => {
  const half = spanFor(job, after) / 2;
  const middle = earlier.findLast(({ at }) => at <= now.at - half);
  const first = middle && earlier.findLast(({ at }) => at <= middle.at - half);
  const percent = (100 * now.memoryBytes) / totalBytes;
  return (
    first &&
    percent >= memoryPercent &&
    now.memoryBytes > middle.memoryBytes * LEAST_GROWTH &&
    middle.memoryBytes > first.memoryBytes * LEAST_GROWTH &&
    `has grown from ${formatBytes(first.memoryBytes)} to ${formatBytes(now.memoryBytes)} in ${formatDuration(now.at - first.at)}, and holds ${Math.round(percent)}% of this machine’s memory`
  );
};

/** At the end of a turn, it is the pause before that turn that counts. */
function restOf({ idleMs, promptedAt = '', restedFrom = '' }: SessionView, now: number): number {
  const before = Date.parse(promptedAt) - Date.parse(restedFrom);
  return Math.max(idleMs ?? 0, now - Date.parse(promptedAt) < before ? before : 0);
}

const busy: Sign = ({ job, session, earlier, now }, { after, cpuPercent }) => {
  const span = spanFor(job, after);
  const first = earlier.findLast(({ at }) => at <= now.at - span);
  if (!first || !session || restOf(session, now.at) < span) return false;
  const percent = (100 * (now.cpuMs - first.cpuMs)) / (now.at - first.at);
  return (
    percent >= cpuPercent &&
    `has used ${Math.round(percent)}% of a core for ${formatDuration(now.at - first.at)}, while its session was idle`
  );
};

const piling: Sign = ({ quotas }, { limitPercent }) => {
  const quota = quotas.find(({ used, limit }) => (100 * used) / limit >= limitPercent && used > 0);
  return quota && `holds ${quota.used} ${quota.what}, of at most ${quota.limit}`;
};

export const SIGNS = { growth, busy, piling };
export const LONGEST_SPAN = PATIENCE;
