import path from 'node:path';
import { readFields } from '../../../files/read';
import { asId, asText } from '../../../text/fields';

export interface Meta {
  parentId?: string;
  description?: string;
  agentType?: string;
  /** Set when it returns, also if only to wait for a child, and taken away when it is woken. Older releases never set it. */
  isFinished: boolean;
}

export const metaFile = (folder: string, id: string): string => path.join(folder, `agent-${id}.meta.json`);

export const transcriptFile = (folder: string, id: string): string => path.join(folder, `agent-${id}.jsonl`);

export function readMeta(folder: string, id: string): Meta | undefined {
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
