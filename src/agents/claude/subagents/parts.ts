import fs from 'node:fs';
import path from 'node:path';
import { pace } from '../../../files/pace';
import { readFields, statOf, versionOf } from '../../../files/read';
import { asId, asText } from '../../../text/fields';
import type { TranscriptFile } from '../../transcripts/reading';
import { agentIdsIn, sessionIdOf } from './folders';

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

export interface Meta {
  parentId?: string;
  description?: string;
  agentType?: string;
  /** Set when it returns, also if only to wait for a child, and taken away when it is woken. Older releases never set it. */
  isFinished: boolean;
}

const metaFile = (folder: string, id: string): string => path.join(folder, `agent-${id}.meta.json`);

export const transcriptFile = (folder: string, id: string): string => path.join(folder, `agent-${id}.jsonl`);

function readMeta(folder: string, id: string): Meta | undefined {
  const fields = readFields(metaFile(folder, id));
  return (
    fields && {
      parentId: asId(fields.parentAgentId),
      description: asText(fields.description),
      agentType: asText(fields.agentType),
      isFinished: fields.finished === true,
    }
  );
}

/** From a subagent's meta files, oldest first. After /clear, older releases write one with neither parent nor description. */
export function mergeMetas(metas: readonly (Meta | undefined)[]): Meta | undefined {
  return metas.reduce((earlier, later) => {
    if (!earlier || !later) return later ?? earlier;
    return later.description === undefined ? { ...earlier, isFinished: later.isFinished } : later;
  }, undefined);
}

/** A subagent's id, then its parent's, and so on up. */
export function lineageOf(folders: readonly string[], id: string): string[] {
  const parentOf = (child: string) => folders.map((folder) => readMeta(folder, child)?.parentId).find(Boolean);
  const lineage: string[] = [];
  for (let next: string | undefined = id; next && !lineage.includes(next); next = parentOf(next)) lineage.push(next);
  return lineage;
}
