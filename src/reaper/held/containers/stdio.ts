// The one kind of container that a sweep ends: a stdio one whose own client we saw, and have seen die.
import type { ProcessInfo } from '../../../platform/types';
import { formatDuration, formatListener } from '../../../text/format';
import { whyDetached } from '../../judge/detachment';
import { whyBelowProtected } from '../../judge/ownership';
import { isPipe, treeOf } from '../../judge/trees';
import { isInScope } from '../../judge/variables';
import { inspectOrigin } from '../../listing';
import type { Held, Search } from '../types';
import type { Container } from './engine';

const MEANT_TO_STAY: Readonly<Record<string, string>> = {
  'devcontainer.local_folder': 'It is a dev container',
  'devcontainer.config_file': 'It is a dev container',
  'org.testcontainers.hash': 'Testcontainers keeps it for reuse',
};

/** Writes down what the client would be judged by, for when it has gone. */
export async function noteClient(
  { context, examination, notes }: Search,
  { id }: Container,
  client: ProcessInfo,
): Promise<void> {
  const { facts } = examination;
  const { table } = facts;
  const note = notes.get(id);
  if (note?.client || !note?.details) return;
  await inspectOrigin(context, [client]);
  const tree = treeOf(facts, client);
  if (!tree || !isInScope(context, client)) return;
  // One that writes to a file or a terminal is a job, whatever its name.
  const grounds = isPipe(client.stdin) && isPipe(client.stdout) ? tree.endable.map(({ text }) => text) : [];
  const detached = whyBelowProtected(facts, client) ?? whyDetached(table, { tree });
  const { pid, start } = client;
  notes.set(id, {
    ...note,
    client: { clock: table.snapshot.clock, pid, start, run: note.details.run, grounds, detached },
  });
}

/** For a container that no running command may be the client of. */
export async function asAbandoned(
  { context, examination, notes }: Search,
  container: Container,
  all: readonly Container[],
): Promise<Partial<Held>> {
  const { table, rules, sessions } = examination.facts;
  const { details, client, session: key } = notes.get(container.id) ?? {};
  const lasting =
    Object.entries(MEANT_TO_STAY).find(([label]) => label in container.labels)?.[1] ??
    (details?.restarts ? 'It has a restart policy' : undefined);
  if (!details?.isStdio || (lasting && !client)) return {};
  const isSeen = client?.clock === table.snapshot.clock && client.run === details.run;
  if (!isSeen) return { orphaned: 'It reads its standard input, and no client of it is to be found' };
  if ((await context.platform.areRunning([client]))[0] !== false) return {};

  const hasCrashed = sessions.some((session) => session.key === key && session.state === 'crashed');
  const isYoung = !hasCrashed && table.snapshot.takenAt - container.createdAt < rules.minAge;
  const isJoined = (name: string): boolean => name === container.name || container.id.startsWith(name);
  const guest = all.find(({ id }) => notes.get(id)?.details?.joins?.some(isJoined));
  const vetoes = [
    guest && `The container ${guest.name} shares its network or its processes`,
    isYoung && `It is younger than ${formatDuration(rules.minAge)}`,
    !rules.reapDetached && client.detached,
    container.ports.length > 0 && `It publishes ${container.ports.map(formatListener).join(', ')}, so it may be shared`,
    lasting,
  ];
  return {
    orphaned: `Its client (PID ${client.pid}) has exited`,
    grounds: client.grounds.length === 0 && hasCrashed ? ['Its session crashed'] : client.grounds,
    vetoes: vetoes.flatMap((veto) => veto || []),
  };
}
