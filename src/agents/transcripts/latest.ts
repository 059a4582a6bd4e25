// What the end of a conversation's transcript says of it, however long that is.
import { readLastRows, readRows } from '../../files/json-lines';
import type { Fields } from '../../text/fields';
import type { AgentTranscript, Phase } from '../conversation-types';
import { sizeOf } from './search';
import { timeOf } from './tally';

/** A tool's result can be longer than the first. */
const TAIL_BYTES = [128 * 1024, 4 * 1024 * 1024];
const MAX_REMEMBERED = 500;

/** Times are in milliseconds since the epoch. */
export interface Latest {
  /** Absent where nothing has been said in it. */
  phase?: Phase;
  /** When it went idle, or else when its latest row was written. */
  since?: number;
  promptedAt?: number;
  /** When the pause began that this prompt ended. */
  restedFrom?: number;
  title?: string;
}

const known = new Map<string, { size: number; latest: Latest }>();

export async function readLatest(file: string, transcript: AgentTranscript): Promise<Latest> {
  const size = sizeOf(file);
  const before = known.get(file);
  if (before?.size === size) return before.latest;
  const latest: Latest = { title: before?.latest.title };
  for (const bytes of TAIL_BYTES) {
    for (const row of await readLastRows(file, bytes)) follow(latest, row, transcript);
    if (latest.phase !== undefined || size <= bytes) break;
  }
  if (known.size >= MAX_REMEMBERED) known.clear();
  known.set(file, { size, latest });
  return latest;
}

function follow(latest: Latest, row: Fields, transcript: AgentTranscript): void {
  const [phase, at] = [transcript.phaseAfter(row), timeOf(row)];
  latest.title = transcript.titleIn?.(row) ?? latest.title;
  if (phase === undefined) return;
  if (phase === 'prompted') {
    if (latest.phase === 'idle') latest.restedFrom = latest.since;
    latest.promptedAt = at;
  }
  Object.assign(latest, { phase: phase === 'prompted' ? 'working' : phase, since: at });
}

/** Whether it has arranged for a turn that is still to come. This reads the whole file. */
export async function hasAlarm(file: string, transcript: AgentTranscript): Promise<boolean> {
  const alarms = new Map<string, number>();
  if (!transcript.alarmIn) return false;
  await readRows(file, { start: 0, end: sizeOf(file) }, (row) => {
    const alarm = transcript.alarmIn?.(row);
    if (alarm) alarms.set(alarm.id, alarm.until);
  });
  return [...alarms.values()].some((until) => until > Date.now());
}
