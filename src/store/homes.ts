// The homes that running agents were seen to use. A variable may move one in a terminal only, where neither the editor
// nor the scheduler sees it, and the evidence of a crash is still there when the agent is not.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { AgentDescriptor } from '../agents/types';
import { withLock } from '../files/lock';
import { readVersioned, writeRecord } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
const MAX_HOMES = 20;

const schema = v.object({ homes: v.array(v.object({ agent: v.string(), folder: v.string() })) });

export type MovedHome = v.InferOutput<typeof schema>['homes'][number];

const homesFile = (paths: Paths): string => path.join(paths.state, 'homes.json');

function readHomes(paths: Paths): MovedHome[] {
  try {
    const stored = fs.existsSync(homesFile(paths)) ? readVersioned(homesFile(paths), FORMAT, schema) : undefined;
    return stored?.status === 'ok' ? stored.value.homes : [];
  } catch {
    return [];
  }
}

/** The home that our own environment gives it, and then the others, the latest first. */
export function homesOf(
  { paths, env }: { paths: Paths; env: NodeJS.ProcessEnv },
  { id, home }: AgentDescriptor,
): string[] {
  if (!home) return [];
  const moved = readHomes(paths).flatMap(({ agent, folder }) => (agent === id ? folder : []));
  return [...new Set([home.folder(env), ...moved])];
}

export async function rememberHomes(paths: Paths, seen: readonly MovedHome[]): Promise<void> {
  const byKey = (homes: readonly MovedHome[]) => new Map(homes.map((home) => [`${home.agent} ${home.folder}`, home]));
  const known = byKey(seen.length > 0 ? readHomes(paths) : []);
  if ([...byKey(seen).keys()].every((key) => known.has(key))) return;
  await withLock(homesFile(paths), () => {
    const homes = [...byKey([...seen, ...readHomes(paths)]).values()].slice(0, Math.max(MAX_HOMES, seen.length));
    writeRecord(homesFile(paths), FORMAT, { homes });
  });
}
