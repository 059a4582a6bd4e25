// Tells apart jobs that have the same name: "index.js (shop)" and "index.js (blog)".
import { groupBy } from '../../text/group';
import { idOf } from './jobs';
import type { JobEntry } from './types';

const partsOf = (folder = ''): string[] => folder.split(/[\\/]/).filter(Boolean);

/** `node /dev/shop/index.js` is of shop, wherever it was started. */
function scriptFolderOf({ name, program }: JobEntry): string[] {
  const paths = program.command.split(' ').map((word) => partsOf(word));
  return paths.find((parts) => parts.at(-1) === name)?.slice(0, -1) ?? [];
}

/** Changes the labels in place. An agent's own row needs none, since its session's row is above it. */
export function addFolders(jobs: readonly JobEntry[]): void {
  const byName = groupBy(
    jobs.filter(({ isOwner }) => !isOwner),
    ({ name }) => name,
  );
  for (const namesakes of byName.values()) {
    const places = placesOf(namesakes.map(({ cwd }) => partsOf(cwd))) ?? placesOf(namesakes.map(scriptFolderOf)) ?? [];
    for (const [index, job] of namesakes.entries()) if (places[index]) relabel(job, `${job.name} (${places[index]})`);
  }
}

function relabel(job: JobEntry, label: string): void {
  job.label = label;
  const program = job.processes.find(({ id }) => id === idOf(job.program));
  if (program?.label === job.name) program.label = label;
}

/** As little of each folder as tells it from the others, or undefined where all are the same. Unknown ones are empty. */
function placesOf(folders: readonly string[][]): string[] | undefined {
  const known = folders.filter(({ length }) => length > 0);
  const distinct = (from: number) => new Set(known.map((parts) => parts.slice(from).join('/'))).size;
  const all = distinct(0);
  if (all < 2) return undefined;
  // What all end in says nothing: shop/web and blog/web are "shop" and "blog".
  let shared = 0;
  while (distinct(-shared - 1) === 1) shared += 1;
  let length = shared + 1;
  while (distinct(-length) < all) length += 1;
  return folders.map((parts) => parts.slice(-length, -shared || undefined).join('/'));
}
