import path from 'node:path';
import { messageOf } from '../../../text/errors';
import { asId, asText } from '../../../text/fields';
import { groupBy } from '../../../text/group';
import type { SubagentFiles, SubagentRecord } from '../../subagent-types';
import { createFollower, type Follower } from '../../transcripts/keeper';
import { readersOf } from '../../transcripts/steps';
import { createFolderFinder } from './discover';
import { mainTranscriptOf, relatedFolders, sessionIdOf, subagentsFolder } from './folders';
import { lineageOf, mergeMetas, refreshListing, transcriptFile, type Listing, type Part } from './parts';
import { countRow, endsTurn, stepsOf } from './rows';

/** How often the folders of sessions that are over get another look. */
const REVISIT_MS = 30_000;

export const watch: SubagentFiles['watch'] = (home, cache) => {
  const findFolders = createFolderFinder(home);
  const follower = createFollower(cache);
  let listings = new Map<string, Listing & { restsUntil: number }>();
  return {
    async list(live, warnings) {
      const sessions = live.flatMap(({ ids, workspace }) => ids.map((id) => ({ id, workspace })));
      const previous = listings;
      listings = new Map();
      for (const folder of await findFolders(sessions, warnings)) {
        const known = previous.get(folder);
        const isLive = sessions.some(({ id }) => id === sessionIdOf(folder));
        try {
          const restsUntil = isLive ? 0 : performance.now() + REVISIT_MS;
          const isResting = known && !isLive && performance.now() < known.restsUntil;
          listings.set(folder, isResting ? known : { ...(await refreshListing(folder, known)), restsUntil });
        } catch (error) {
          warnings.push(`${folder} could not be read: ${messageOf(error)}`);
        }
      }
      const parts = [...listings.values()].flatMap((listing) => listing.parts);
      return recordsOf(
        parts,
        live.map(({ ids }) => ids.at(-1)),
        follower,
      );
    },
  };
};

export const ofEvent: SubagentFiles['ofEvent'] = (input, cache) => {
  const [sessionId, transcript] = [asId(input.session_id), asText(input.transcript_path)];
  /** The session's folder, then those from before /clear. In a subagent too, the input names the main session. */
  async function folders(): Promise<string[]> {
    if (!sessionId || !transcript) return [];
    const folder = subagentsFolder(path.dirname(transcript), sessionId);
    return [folder, ...(await relatedFolders(folder, asId(input.agent_id)).catch(() => []))];
  }
  return {
    lineageOf: async (id) => lineageOf(await folders(), id),
    async list(only) {
      const parts: Part[] = [];
      for (const folder of await folders()) parts.push(...(await refreshListing(folder, undefined, only)).parts);
      return recordsOf(parts, [sessionId], createFollower(cache));
    },
  };
};

/** Merges each subagent's parts, of which that in a live agent's current session is the latest. */
function recordsOf(all: readonly Part[], currentIds: readonly unknown[], follower: Follower): SubagentRecord[] {
  const timeOf = ({ metaWrittenAt, transcript }: Part) => metaWrittenAt ?? transcript?.writtenAt ?? 0;
  const byAge = (a: Part, b: Part) =>
    Number(currentIds.includes(a.sessionId)) - Number(currentIds.includes(b.sessionId)) ||
    timeOf(a) - timeOf(b) ||
    Number(a.meta?.isFinished ?? false) - Number(b.meta?.isFinished ?? false);
  const subagents = groupBy(all, ({ id }) => id);
  follower.retain(subagents);

  return [...subagents].map(([id, parts]) => {
    const about = mergeMetas(parts.sort(byAge).map(({ meta }) => meta));
    const written = parts.findLast(({ transcript }) => transcript);
    const files = new Map(parts.flatMap(({ transcript }) => (transcript ? [[transcript.file, transcript]] : [])));
    return {
      id,
      parentId: about?.parentId,
      about,
      sessionIds: parts.map(({ sessionId }) => sessionId),
      transcript: transcriptFile((written ?? parts.at(-1))?.folder ?? '', id),
      writtenAt: written?.transcript?.writtenAt ?? parts[0].metaWrittenAt,
      read: (options) => follower.read(id, [...files.values()], countRow, options),
      ...readersOf({ files: [...files.keys()], stepsOf, mainFile: () => mainTranscriptOf(parts[0].folder), endsTurn }),
    };
  });
}
