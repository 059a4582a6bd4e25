import { nameState, type Listener, type PublishedPort } from '../../api/presenting';
import { formatBytes } from '../../text/format';
import { groupBy } from '../../text/group';
import { dotted } from '../ui/words';

const describeSession = ({ label, name, state }: NonNullable<Listener['session']>): string =>
  `${label}${name === label ? '' : ` “${name}”`}${state === 'live' ? '' : ` (${nameState({ state })})`}`;

/** "vite (PID 7)", "nginx (PID 7) and 4 more". */
const nameHolders = ([{ process }, ...others]: [Listener, ...Listener[]]): string =>
  `${process.name} (PID ${process.pid})${others.length > 0 ? ` and ${others.length} more` : ''}`;

/** A line for each port. */
export const choicesOf = (listeners: readonly Listener[]) =>
  [...groupBy(listeners, ({ port }) => port)].map(([port, holders]) => {
    const [{ process, session }] = holders;
    return {
      port,
      label: `:${port}`,
      description: dotted(nameHolders(holders), process.memoryBytes !== undefined && formatBytes(process.memoryBytes)),
      detail: dotted(session ? describeSession(session) : 'No known session', process.cwd),
    };
  });

export function heldMessage(holders: [Listener, ...Listener[]]): string {
  const [{ port, session }] = holders;
  return `Port ${port} is held by ${nameHolders(holders)}, of ${session ? describeSession(session) : 'no known session'}.`;
}

export const choiceOfPublished = ({ port, container, held, session }: PublishedPort) => ({
  port,
  label: `:${port}`,
  description: `container ${container.name}`,
  detail: dotted(session ? describeSession(session) : 'No known session', held.cwd),
});

export const publishedMessage = ({ port, container, session }: PublishedPort): string =>
  `Port ${port} is published by the container ${container.name}, of ${session ? describeSession(session) : 'no known session'}.`;

export const freeMessage = (port: number, machine: string): string =>
  `None of your processes on ${machine} listens on TCP port ${port}. If it is taken, another user, a container or the system has it.`;
