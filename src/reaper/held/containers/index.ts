// Containers as things that a session holds. A Compose project is one of them.
import path, { posix } from 'node:path';
import { isMissing } from '../../../platform/folder';
import type { ProcessInfo } from '../../../platform/types';
import { groupBy } from '../../../text/group';
import { isWithin } from '../../../text/paths';
import { holderIn, holdingsOf } from '../../holdings';
import { epochOf, subtreeOf } from '../../judge/table';
import type { Facts, Session } from '../../judge/types';
import { normalize } from '../../programs/invocation';
import { worksIn } from '../../programs/places';
import { withoutTag } from '../../programs/servers';
import { mentions } from '../../programs/words';
import { bytesOf, portsOf } from '../../totals';
import type { Held, Search } from '../types';
import { pairClients } from './clients';
import { stopContainer, type Container } from './engine';
import { containersOf, shimsIn } from './listing';
import { asAbandoned, noteClient } from './stdio';

const PROJECT = 'com.docker.compose.project';

export async function find(search: Search): Promise<Held[]> {
  const { examination, notes } = search;
  const { facts } = examination;
  const { table } = facts;
  const shims = shimsIn(table);
  const containers = await containersOf(search, shims);
  const clientsOf = pairClients(table, containers, notes);
  let holderOf: ReturnType<typeof holderIn> | undefined;
  const sessionOf = (info: ProcessInfo) => (holderOf ??= holderIn(table, holdingsOf(examination)))(info);
  // Two folders with one name give their projects one name too.
  const projectOf = ({ labels, socket }: Container) =>
    labels[PROJECT] !== undefined && labels['com.docker.compose.oneoff'] !== 'True'
      ? `${socket} ${labels[PROJECT]} ${labels[`${PROJECT}.working_dir`] ?? ''}`
      : undefined;

  const found: Held[] = [];
  for (const members of groupBy(containers, (container) => projectOf(container) ?? container).values()) {
    const [first] = members;
    const common = commonTo(members, search, shims);
    if (projectOf(first) !== undefined) {
      found.push({ ...common, ...asProject(facts, members) });
      continue;
    }
    const { own, possible, starters } = clientsOf.get(first) ?? { possible: [], starters: [] };
    if (own) await noteClient(search, first, own);
    const [session, ...others] = new Set((own ? [own] : starters).map(sessionOf));
    found.push({
      ...common,
      id: first.id,
      name: first.name,
      label: 'Container',
      command: `${first.image} ${first.command}`.trim(),
      clients: own ? [own] : [],
      session: others.length === 0 && session?.kind !== 'window' ? session : undefined,
      isAskedBy: (command) =>
        /docker|podman/.test(command) &&
        (mentions(command, first.name) ||
          (!/--name[ =][^$]*$/.test(command) && mentions(command, posix.basename(withoutTag(first.image))))),
      ...(!own && possible.length === 0 && (await asAbandoned(search, first, containers))),
    });
  }
  return found;
}

function commonTo(members: readonly Container[], { examination, notes }: Search, shims: Map<string, ProcessInfo>) {
  const { table } = examination.facts;
  const processes = members.flatMap(({ id }) =>
    [shims.get(id) ?? []].flat().flatMap((shim) => subtreeOf(table, shim, () => true).slice(1)),
  );
  const discarded = members.filter(({ id }) => notes.get(id)?.details?.isRemovedOnStop ?? true).map(({ name }) => name);
  const isSure = members.every(({ id }) => notes.get(id)?.details);
  return {
    kind: 'container' as const,
    startedAt: Math.min(...members.map(({ createdAt }) => createdAt)),
    ports: portsOf(members.flatMap(({ ports }) => ports)),
    memoryBytes: processes.length > 0 ? bytesOf(processes) : undefined,
    aliases: members.flatMap(({ name, image }) => [name, image, withoutTag(image)]),
    members: [],
    containers: members.map(({ id, name, image, ports }) => ({ id, name, image, ports })),
    note: discarded.length > 0 ? undefined : 'Containers are stopped, and none is removed.',
    caution:
      discarded.length > 0
        ? `${discarded.join(', ')} ${isSure ? 'was' : 'may have been'} started with --rm, so the engine discards it, with all that is only inside it.`
        : undefined,
    async stop(graceMs: number, part?: string) {
      await Promise.all(
        members.filter(({ id }) => part === undefined || id === part).map((each) => stopContainer(each, graceMs)),
      );
    },
  };
}

function asProject({ table, sessions, rules }: Facts, members: readonly [Container, ...Container[]]) {
  const oldest = members.reduce((a, b) => (b.createdAt < a.createdAt ? b : a));
  const [name = '', cwd] = [oldest.labels[PROJECT], oldest.labels[`${PROJECT}.working_dir`]];
  const isItsFolder = ({ workspace }: Session): boolean =>
    !!workspace && !isWithin(rules.files.home, workspace) && worksIn({ cwd }, normalize(workspace));
  const wasRunning = ({ owner, endedAt, deadSince = Infinity }: Session): boolean =>
    !!owner &&
    oldest.createdAt > epochOf(table, owner.start) - 1000 &&
    oldest.createdAt <= epochOf(table, Math.min(endedAt ?? Infinity, deadSince));
  const [session] = sessions
    .filter((each) => each.kind !== 'window' && !each.isHost && isItsFolder(each) && wasRunning(each))
    .sort(
      (a, b) =>
        (b.workspace?.length ?? 0) - (a.workspace?.length ?? 0) || (b.owner?.start ?? 0) - (a.owner?.start ?? 0),
    );
  return {
    id: `compose-${oldest.id.slice(0, 12)}`,
    name,
    label: 'Compose project',
    command: members.map((each) => each.name).join(', '),
    cwd,
    session,
    isFolderDeleted: cwd !== undefined && isDeleted(cwd),
    isAskedBy: (command: string) =>
      /compose\b/.test(command) && (mentions(command, name) || mentions(command, path.basename(cwd ?? name))),
  };
}

/** A path from another machine, or from inside a container, has no folder of ours above it. */
function isDeleted(folder: string): boolean {
  if (!path.isAbsolute(folder) || !isMissing(folder)) return false;
  const above = path.dirname(folder);
  return isMissing(above) ? isDeleted(above) : above !== path.dirname(above);
}
