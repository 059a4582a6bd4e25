// `disown` leaves no trace in a process. Where no hook saw the command, the agent's transcript is the only witness.
import fs from 'node:fs';
import { agentOf } from '../../agents/index';
import { openToRead } from '../../files/open';
import { homesOf } from '../../store/homes';
import { readingOf } from '../../store/large-files';
import type { Context } from '../context';
import { waysSeenByHook } from '../judge/detachment';
import { REASONS_TO_END } from '../judge/reasons';
import { reasonsWithTraits } from '../judge/rule';
import type { Facts, Suspect } from '../judge/types';
import { DETACHING_WAYS, detachingWaysIn } from '../programs/detaching';

/** Longer than any match, so that none is lost between two reads. */
const OVERLAP = 256;

/** Fills in `detachedWith` for each session that has a job which may be ended, and whose command no hook saw. */
export async function readDetachingWays(context: Context, facts: Facts, suspects: readonly Suspect[]): Promise<void> {
  const searched = new Set<string>();
  for (const suspect of suspects) {
    const session = suspect.tie?.session;
    if (!session || waysSeenByHook(suspect) || !mayBeEndedAsJob(facts, suspect)) continue;
    const agent = agentOf(session.kind);
    // A job from before /clear has an id that the session's file no longer names.
    const ids = [session.ids, agent?.markerOf(suspect.tree.root)?.id ?? []].flat();
    const fresh = [...new Set(ids)].filter((id) => !searched.has(`${session.key} ${id}`));
    for (const id of fresh) searched.add(`${session.key} ${id}`);
    const ways = new Set(session.detachedWith);
    try {
      const homes = fresh.length > 0 && agent ? homesOf(context, agent) : [];
      const files = homes.flatMap((home) => agent?.transcriptsOf?.(fresh, home) ?? []);
      for (const file of files) for (const way of await waysIn(context, file, agent?.instructionsLine)) ways.add(way);
      session.detachedWith = [...ways];
    } catch {
      session.detachedWith = DETACHING_WAYS;
    }
  }
}

const mayBeEndedAsJob = (facts: Facts, suspect: Suspect): boolean =>
  suspect.tie?.session.state === 'crashed' ||
  reasonsWithTraits(REASONS_TO_END, { ...facts, now: Number.MAX_VALUE }, suspect).length > 0;

async function waysIn({ paths }: Context, file: string, skipped?: RegExp): Promise<string[]> {
  const reading = readingOf(paths, `ways ${file}`, fs.statSync(file));
  if (reading.found) return reading.found;
  const ways = new Set<string>();
  let tail = '';
  let isSkipping: boolean | undefined;
  for await (const chunk of fs.createReadStream(file, {
    fd: openToRead(file),
    encoding: 'latin1',
  }) as AsyncIterable<string>) {
    const lines = chunk.split('\n').filter((line, index) => {
      // The first goes on from the chunk before.
      if (index > 0 || isSkipping === undefined) isSkipping = skipped?.test(line) ?? false;
      return !isSkipping;
    });
    const text = tail + lines.join('\n');
    for (const way of detachingWaysIn(text)) ways.add(way);
    // The dot keeps the cut from passing for the start of a command.
    tail = `.${text.slice(-OVERLAP)}`;
  }
  return reading.keep([...ways]);
}
