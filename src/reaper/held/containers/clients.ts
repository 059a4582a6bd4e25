// Which `docker run` a container belongs to. The engine does not say, so it is told by name, or by image, arguments and time.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../../platform/types';
import type { HeldNote } from '../../../store/held';
import { epochOf, type Table } from '../../judge/table';
import { runOf, withoutTag } from '../../programs/servers';
import { mentions } from '../../programs/words';
import { containerClientsIn } from '../daemons';
import { digestOfArgs, type Container } from './engine';

/** The engine counts in whole seconds. */
const SLACK_MS = 1500;
/** A container is made this soon after its client starts, unless its image has to be fetched. */
const SOON_MS = 20_000;

export interface Clients {
  /** Sure to be its own. */
  own?: ProcessInfo;
  /** One of these has started it. */
  starters: ProcessInfo[];
  /** All that may be, among them any that is attached to it by name. */
  possible: ProcessInfo[];
}

export function pairClients(
  table: Table,
  containers: readonly Container[],
  notes: ReadonlyMap<string, HeldNote>,
): Map<Container, Clients> {
  const runs = containerClientsIn(table).flatMap((info) => {
    const run = runOf(table.programOf(info).invocation.args);
    return run && !run.isDetached ? { ...run, info, startedAt: epochOf(table, info.start) } : [];
  });
  const notedFor = ({ id }: Container): ProcessInfo | undefined => {
    const { client } = notes.get(id) ?? {};
    return client?.clock === table.snapshot.clock ? table.find(client) : undefined;
  };
  const taken = new Set(containers.map(notedFor));
  const fits = (run: (typeof runs)[number], { id, name, image, createdAt }: Container): boolean => {
    const { details } = notes.get(id) ?? {};
    if (taken.has(run.info) || createdAt < run.startedAt - SLACK_MS) return false;
    if (run.name !== undefined) return run.name === name;
    const isSameImage =
      posix.basename(withoutTag(image)) === posix.basename(run.image) || /^(?:sha256:)?[\da-f]{12,}$/.test(image);
    return isSameImage && (run.args.length === 0 || !details || digestOfArgs(run.args) === details.args);
  };
  const isLikely = (run: (typeof runs)[number], container: Container): boolean =>
    !notes.get(container.id)?.client &&
    fits(run, container) &&
    (run.name !== undefined || container.createdAt < run.startedAt + SOON_MS);
  const attached = table.own(({ command }) => /(?:docker|podman)\S* .*\b(?:attach|exec|start)\b/.test(command));

  return new Map(
    containers.map((container): [Container, Clients] => {
      const likely = runs.filter((run) => isLikely(run, container));
      const rivals = containers.filter((other) => likely.some((run) => isLikely(run, other)));
      const starters = rivals.length <= likely.length ? likely.map(({ info }) => info) : [];
      const named = attached.filter(
        ({ command }) => mentions(command, container.name) || command.includes(container.id.slice(0, 6)),
      );
      return [
        container,
        {
          own: notedFor(container) ?? (starters.length === 1 ? starters[0] : undefined),
          starters,
          possible: [...runs.filter((run) => fits(run, container)).map(({ info }) => info), ...named],
        },
      ];
    }),
  );
}
