import fs from 'node:fs';
import { pace } from '../../../files/pace';
import { statOf, versionOf } from '../../../files/read';
import { agentIdsIn, sessionIdOf } from './folders';
import { metaFile, readMeta, transcriptFile, type Meta } from './meta';
import type { TranscriptFile } from './transcript';

/** What one session's folder holds of one subagent. /clear copies the meta file and starts a new transcript. */
export interface Part {
  id: string;
  folder: string;
  sessionId: string;
  meta?: Meta;
  metaVersion: number;
  metaWrittenAt?: number;
  /** By its real path, since after a handoff it is a link to the old session's transcript. */
  transcript?: TranscriptFile & { writtenAt: number };
}

export interface Listing {
  version: number;
  parts: Part[];
}

/** Looks at a folder again, and reads only the names and meta files that have changed. */
export async function refreshListing(folder: string, previous?: Listing, only?: readonly string[]): Promise<Listing> {
  const version = versionOf(statOf(folder));
  const known = new Map(previous?.parts.map((part) => [part.id, part]));
  const parts: Part[] = [];
  for (const id of only ?? (previous?.version === version ? known.keys() : agentIdsIn(folder))) {
    const part = readPart(folder, id, known.get(id));
    if (part) parts.push(part);
    await pace();
  }
  return { version, parts };
}

function readPart(folder: string, id: string, previous: Part | undefined): Part | undefined {
  const metaStats = statOf(metaFile(folder, id));
  const transcript = readTranscriptFile(transcriptFile(folder, id), previous?.transcript);
  if (!metaStats && !transcript) return undefined;
  const metaVersion = versionOf(metaStats);
  const meta = (metaVersion === previous?.metaVersion ? undefined : readMeta(folder, id)) ?? previous?.meta;
  const sessionId = previous?.sessionId ?? sessionIdOf(folder);
  return { id, folder, sessionId, meta, metaVersion, metaWrittenAt: metaStats?.mtimeMs, transcript };
}

function readTranscriptFile(file: string, previous: TranscriptFile | undefined): Part['transcript'] {
  const stats = statOf(file);
  if (!stats?.isFile()) return undefined;
  try {
    const real = previous?.inode === stats.ino ? previous.file : fs.realpathSync.native(file);
    return { file: real, inode: stats.ino, size: stats.size, writtenAt: stats.mtimeMs };
  } catch {
    return undefined;
  }
}
