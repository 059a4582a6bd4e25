// Who listens on which TCP port, among all of this user's processes.
import type { ProcessInfo } from '../platform/types';
import type { Context } from './context';
import { examine } from './examine';
import { inspectHeld } from './held';
import { holderIn, holdingsOf } from './holdings';
import { carrierKindOf } from './judge/ownership';
import type { Table } from './judge/table';
import { topOf } from './judge/trees';
import { listTable } from './listing';
import type { Listener, PublishedPort } from './report';
import { viewSessions } from './session-views';
import { portsOf } from './totals';
import { viewProcess } from './views';

/** The PIDs that listen on a port, oldest first. Rejects where sockets cannot be read at all. */
export async function listenersOn(context: Context, port: number): Promise<number[]> {
  const listening = await findListening(context, await listTable(context));
  return listening.filter(({ listens }) => listens?.includes(port)).map(({ pid }) => pid);
}

/** Every port with each of its listeners, by port and then oldest first. A container stands in place of its engine's proxy. */
export async function portsInUse(context: Context): Promise<{ listeners: Listener[]; published: PublishedPort[] }> {
  const examination = await examine(context);
  const { facts } = examination;
  const held = await inspectHeld(context, examination, { kinds: ['container'], isThorough: true });
  const listening = await findListening(context, facts.table);
  await context.platform.inspectUsage(listening);
  const holdings = holdingsOf(examination);
  const holderOf = holderIn(facts.table, holdings);
  const sessions = new Map(
    viewSessions(facts, holdings, 0).map(({ key, kind, label, name, state }) => [
      key,
      { key, kind, label, name, state },
    ]),
  );
  const published = held
    .flatMap(({ view }) =>
      (view.containers ?? []).flatMap((container) =>
        container.ports.map((port) => ({ port, container, held: view, session: sessions.get(view.session ?? '') })),
      ),
    )
    .sort((a, b) => a.port - b.port);
  const listeners = listening
    .flatMap((info) => {
      const holder = holderOf(info);
      const [process, session] = [viewProcess(facts, info, holder), holder && sessions.get(holder.key)];
      const top = viewProcess(facts, topOf(facts.table, info), holder);
      const job = top.startedBy ?? top.commandLine ?? top.command;
      return portsOf(info.listens)
        .filter((port) => !carrierKindOf(facts.table, info) || !published.some((each) => each.port === port))
        .map((port) => ({
          port,
          process,
          job,
          isFolderDeleted: info.isFolderDeleted,
          session,
        }));
    })
    .sort((a, b) => a.port - b.port);
  return { listeners, published };
}

/** Oldest first. */
export async function findListening({ platform }: Context, table: Table): Promise<ProcessInfo[]> {
  const processes = table.own(({ state }) => state !== 'zombie');
  await platform.inspectListeners(processes.map((info) => [info]));
  if (processes.every(({ unread }) => unread?.includes('sockets'))) {
    throw new Error('The ports in use could not be read. "orphan-reaper doctor" says why');
  }
  return processes
    .filter(({ listens }) => portsOf(listens).length > 0)
    .sort((a, b) => a.start - b.start || table.ancestorsOf(a).length - table.ancestorsOf(b).length);
}
