// Copilot keeps a session in session-state/ID/events.jsonl.
import path from 'node:path';
import { pace } from '../../../files/pace';
import { changedAt, listFolder } from '../../../files/read';
import { messageOf } from '../../../text/errors';
import { asId, asText } from '../../../text/fields';
import type { SubagentFiles, SubagentProgress, SubagentRecord } from '../../subagent-types';
import { createKeeper } from '../../transcripts/keeper';
import { advance, canGoOn, cursorFor, describeFile } from '../../transcripts/reading';
import { readersOf } from '../../transcripts/steps';
import { moveSplit, progressOf } from '../../transcripts/tally';
import { countRow, endsTurn, ledgerSchema, stepsOf, type Entry, type Ledger } from './rows';

/** How long a session that is over stays in the table. */
const RECENT_MS = 24 * 3_600_000;
const SURVEY_EVERY_MS = 30_000;
/** The agent waits for a hook, so a backlog is worked off a piece at a time. */
const HOOK_READING_MS = 1000;

const stateFolder = (home: string): string => path.join(home, 'session-state');
const eventsFile = (home: string, sessionId: string): string => path.join(stateFolder(home), sessionId, 'events.jsonl');

/** The sessions that were written to in the last while, the latest first. */
async function sessionsWithin(home: string, ms: number): Promise<string[]> {
  const found: [string, number][] = [];
  for (const id of listFolder(stateFolder(home))) {
    const at = asId(id) ? changedAt(eventsFile(home, id)) : undefined;
    if (at !== undefined && Date.now() - at < ms) found.push([id, at]);
    await pace();
  }
  return found.sort(([, a], [, b]) => b - a).map(([id]) => id);
}

function createReader(home: string, cache: string) {
  const keeper = createKeeper(cache, ledgerSchema);
  /** Dropped when a row of that subagent is read. */
  const results = new WeakMap<Entry, { progress: SubagentProgress; splitAt?: number }>();

  async function recordsOf(sessionId: string, deadline?: number): Promise<SubagentRecord[]> {
    const events = describeFile(eventsFile(home, sessionId));
    if (!events) return [];
    const { state, isComplete } = await keeper.update(sessionId, [events], async (previous) => {
      const state: Ledger = previous && canGoOn(previous.cursors, [events]) ? previous : { cursors: [], subagents: [] };
      const read = await advance(
        cursorFor(state.cursors, events),
        events,
        (row) => {
          const entry = countRow(state, row);
          if (entry) results.delete(entry);
        },
        deadline,
      );
      return { state, ...read };
    });
    return state.subagents.map((entry) => ({
      id: entry.id,
      parentId: entry.parentId,
      about: entry.about,
      sessionIds: [sessionId],
      transcript: events.file,
      writtenAt: entry.tally.lastAt,
      read({ splitAt }) {
        const known = results.get(entry);
        if (known && known.splitAt === splitAt) return Promise.resolve(known.progress);
        moveSplit(entry.tally, splitAt);
        const progress = progressOf(entry.tally, isComplete);
        results.set(entry, { progress, splitAt });
        return Promise.resolve(progress);
      },
      ...readersOf({
        files: [events.file],
        isShared: true,
        stepsOf: (row) => (row.agentId === entry.id ? stepsOf(row) : []),
        mainFile: () => events.file,
        endsTurn,
      }),
    }));
  }
  return { recordsOf, keeper };
}

export const watch: SubagentFiles['watch'] = (home, cache) => {
  const { recordsOf, keeper } = createReader(home, cache);
  let survey = { at: -Infinity, ids: new Set<string>() };
  return {
    async list(live, warnings) {
      if (performance.now() - survey.at > SURVEY_EVERY_MS) {
        survey = { at: performance.now(), ids: new Set(await sessionsWithin(home, RECENT_MS).catch(() => [])) };
      }
      for (const id of live.flatMap(({ ids }) => ids)) if (asId(id)) survey.ids.add(id);
      const records = new Map<string, SubagentRecord[]>();
      for (const id of survey.ids) {
        const warn = (error: unknown) =>
          void warnings.push(`${eventsFile(home, id)} could not be read: ${messageOf(error)}`);
        records.set(id, (await recordsOf(id).catch(warn)) ?? []);
      }
      keeper.retain(records);
      return [...records.values()].flat();
    },
  };
};

export const ofEvent: SubagentFiles['ofEvent'] = (input, cache, home) => {
  const { recordsOf } = createReader(home, cache);
  const id = asId(input.agentId);
  /** Which of an event's fields names the main session differs by event and depth, and in some none does. */
  async function list(): Promise<SubagentRecord[]> {
    const deadline = performance.now() + HOOK_READING_MS;
    const named = [
      path.basename(path.dirname(asText(input.transcriptPath) ?? '')),
      input.sessionId,
      input.parentAgentId,
    ];
    const known = named.flatMap((each) => asId(each) ?? []).find((each) => changedAt(eventsFile(home, each)));
    for (const sessionId of known ? [known] : await sessionsWithin(home, RECENT_MS)) {
      const records = await recordsOf(sessionId, deadline);
      if (known || records.some((record) => record.id === id)) return records;
    }
    return [];
  }
  return {
    list: async (only) => (await list()).filter((record) => only?.includes(record.id) ?? true),
    async lineageOf(first) {
      const parents = new Map((await list()).map((record) => [record.id, record.parentId]));
      // The event can be ahead of the file.
      const lineage = new Set([first, ...(first === id ? [asId(input.parentAgentId) ?? first] : [])]);
      for (const each of lineage) lineage.add(parents.get(each) ?? each);
      return [...lineage];
    },
  };
};
