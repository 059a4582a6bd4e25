import path from 'node:path';
import { pace } from '../../../files/pace';
import { statOf } from '../../../files/read';
import { messageOf } from '../../../text/errors';
import { asId } from '../../../text/fields';
import type { SubagentFiles, SubagentRecord } from '../../subagent-types';
import { createFollower, type Follower } from '../../transcripts/keeper';
import { describeFile } from '../../transcripts/reading';
import { readersOf } from '../../transcripts/steps';
import { DAY_MS, headOf, readMeta, rolloutOf, rolloutsBetween, timeOfId, type Head } from '../rollouts';
import { countRow, endsTurn, stepsOf } from './rows';

/** A live session's subagents are looked for this far back. */
const MAX_AGE_MS = 14 * DAY_MS;
/** A file that has been quiet for the first of these is looked at only as often as the second. */
const QUIET_MS = 10 * 60_000;
const REVISIT_MS = 15_000;

interface Thread {
  head: Head;
  transcript: NonNullable<ReturnType<typeof describeFile>>;
}

/** Null for a thread that is no subagent. One that was last written before `since` is not opened. */
async function readThread(
  home: string,
  file: string | undefined,
  known?: Head,
  since = 0,
): Promise<Thread | null | undefined> {
  const transcript = file === undefined ? undefined : describeFile(file);
  if (!transcript || transcript.writtenAt < since) return undefined;
  const head = known ?? (await readMeta(transcript.file, transcript.size).then((meta) => meta && headOf(meta)));
  return head && { head, transcript };
}

export const watch: SubagentFiles['watch'] = (home, cache) => {
  const follower = createFollower(cache);
  let seen = new Map<string, { thread?: Thread | null; restsUntil: number }>();
  return {
    async list(live, warnings) {
      if (!statOf(path.join(home, 'sessions'))) return [];
      const now = Date.now();
      const since = Math.max(now - MAX_AGE_MS, Math.min(now - DAY_MS, ...live.map(({ startedAt }) => startedAt)));
      const previous = seen;
      seen = new Map();
      for (const file of rolloutsBetween(home, since, now).values()) {
        const known = previous.get(file);
        if (known && performance.now() < known.restsUntil) {
          seen.set(file, known);
          continue;
        }
        try {
          const thread = await readThread(home, file, known?.thread?.head, since);
          const isQuiet = now - (statOf(file)?.mtimeMs ?? 0) > QUIET_MS;
          seen.set(file, {
            thread,
            restsUntil: thread === null ? Infinity : isQuiet ? performance.now() + REVISIT_MS : 0,
          });
        } catch (error) {
          warnings.push(`${file} could not be read: ${messageOf(error)}`);
        }
        await pace();
      }
      const threads = [...seen.values()].flatMap(({ thread }) => thread ?? []);
      const liveIds = new Set(live.flatMap(({ ids }) => ids));
      return recordsOf(home, threads, follower).filter(
        ({ writtenAt = 0, sessionIds }) => now - writtenAt < DAY_MS || sessionIds.some((id) => liveIds.has(id)),
      );
    },
  };
};

export const ofEvent: SubagentFiles['ofEvent'] = (input, cache, home) => {
  const sessionId = asId(input.session_id) ?? '';
  const threadOf = (id: string) => readThread(home, rolloutOf(home, id));
  return {
    async lineageOf(id) {
      const lineage: string[] = [];
      for (let next: string | undefined = id; next && next !== sessionId && !lineage.includes(next);) {
        lineage.push(next);
        next = (await threadOf(next))?.head.parentId;
      }
      return lineage;
    },
    async list(only) {
      const since = Math.max(Date.now() - MAX_AGE_MS, timeOfId(sessionId));
      const later = only ? [] : [...rolloutsBetween(home, since, Date.now())].filter(([id]) => id > sessionId);
      const threads = await Promise.all([
        ...(only ?? []).map(threadOf),
        ...later.map(([, file]) => readThread(home, file)),
      ]);
      const records = recordsOf(
        home,
        threads.flatMap((thread) => thread ?? []),
        createFollower(cache),
      );
      return records.filter(({ sessionIds }) => only ?? sessionIds.includes(sessionId));
    },
  };
};

function recordsOf(home: string, threads: readonly Thread[], follower: Follower): SubagentRecord[] {
  const heads = new Map(threads.map(({ head }) => [head.id, head]));
  follower.retain(heads);
  return threads.map(({ head, transcript }) => {
    const sessionId = head.sessionId ?? mainThreadOf(head, heads);
    return {
      id: head.id,
      parentId: head.parentId === sessionId ? undefined : head.parentId,
      about: head.about,
      sessionIds: [sessionId],
      transcript: transcript.file,
      writtenAt: transcript.writtenAt,
      read: (options) => follower.read(head.id, [transcript], (tally, row) => countRow(head, tally, row), options),
      ...readersOf({ files: [transcript.file], stepsOf, mainFile: () => rolloutOf(home, sessionId), endsTurn }),
    };
  });
}

function mainThreadOf(head: Head, heads: ReadonlyMap<string, Head>): string {
  const line = new Set([head]);
  for (const { parentId } of line) {
    const parent = heads.get(parentId);
    if (!parent) return parentId;
    line.add(parent);
  }
  return head.parentId;
}
