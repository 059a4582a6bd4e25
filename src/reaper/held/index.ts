// Finds and judges what daemons hold. A kind is loaded only where the process table shows its daemon.
import { changeHeldNotes, readHeldNotes, type HeldNote } from '../../store/held';
import { InputError, messageOf } from '../../text/errors';
import type { Context } from '../context';
import { examine, type Examination } from '../examine';
import type { HeldKind, HeldView } from '../report';
import { endpointsOf } from './containers/endpoints';
import { containerClientsIn, daemonsOf } from './daemons';
import type { Held, Judged, Search } from './types';

type Finder = (search: Search) => Promise<Held[]>;

const FINDERS: Record<HeldKind, (search: Omit<Search, 'notes'>) => Promise<Finder> | undefined> = {
  container: ({ context, examination }) =>
    examination.config.containers && endpointsOf(context.env).length > 0
      ? import('./containers').then(({ find }) => find)
      : undefined,
  tmux: ({ examination: { facts } }) =>
    daemonsOf(facts.table, 'tmux').length > 0 ? import('./tmux').then(({ find }) => find) : undefined,
  pm2: ({ examination: { facts } }) =>
    daemonsOf(facts.table, 'pm2').length > 0 ? import('./pm2').then(({ find }) => find) : undefined,
};

export const HELD_KINDS = Object.keys(FINDERS) as HeldKind[];

/** All of them, also those that are not to be shown. Never rejects: a failure is a warning. */
export async function inspectHeld(
  context: Context,
  examination: Examination,
  { kinds = HELD_KINDS, isThorough = false }: { kinds?: readonly HeldKind[]; isThorough?: boolean } = {},
): Promise<Judged[]> {
  const { facts, warnings } = examination;
  const finders = kinds.flatMap((kind) => FINDERS[kind]({ context, examination, isThorough }) ?? []);
  if (finders.length === 0) return [];
  const warn = (error: unknown): undefined => void warnings.push(messageOf(error));
  const stored = await Promise.resolve(context.paths).then(readHeldNotes).catch(warn);
  const search = { context, examination, isThorough, notes: new Map(stored) };
  const found = await Promise.all(finders.map(async (finder) => (await (await finder)(search).catch(warn)) ?? []));
  const { judgeHeld } = await import('./judge');
  const judged = found.flat().map((held) => judgeHeld(facts, held, search.notes, stored !== undefined));

  // A Keep is left out, since it may have changed meanwhile.
  const changes = [...search.notes].filter(([id, note]) => note !== stored?.get(id));
  if (stored && changes.length > 0) {
    await changeHeldNotes(
      context.paths,
      changes.map(([id, note]) => [id, withoutKeep(note)]),
    ).catch(warn);
  }
  examination.holders = judged.flatMap(({ session, view }) => (view.standing && session) ?? []);
  return judged;
}

const withoutKeep = (note: HeldNote): HeldNote =>
  Object.fromEntries(Object.entries(note).filter(([name]) => name !== 'isKept'));

/** Asks the engine only where a container's client runs or has been seen to. */
export async function findStdioContainers(context: Context, examination: Examination): Promise<Judged[]> {
  const { table } = examination.facts;
  const wasSeen = (): boolean =>
    [...readHeldNotes(context.paths).values()].some(({ client }) => client?.clock === table.snapshot.clock);
  try {
    if (!examination.config.containers || (containerClientsIn(table).length === 0 && !wasSeen())) return [];
  } catch {
    return [];
  }
  return inspectHeld(context, examination, { kinds: ['container'], isThorough: true });
}

export async function setKept({ paths }: Context, ids: readonly string[], isKept: boolean): Promise<void> {
  if (ids.length > 0) {
    await changeHeldNotes(
      paths,
      ids.map((id) => [id, { isKept }]),
    );
  }
}

/** The one that a person means by its name, or by a container's name or id. Its id is then that container's. */
export async function heldCalled(context: Context, kind: HeldKind, name: string): Promise<HeldView> {
  const views = (await inspectHeld(context, await examine(context), { kinds: [kind], isThorough: true })).map(
    ({ view }) => view,
  );
  const isMeant = ({ id, name: own }: { id: string; name: string }): boolean =>
    own === name || id === name || (name.length >= 12 && id.startsWith(name));
  const [found, ...others] = views.flatMap((view) =>
    isMeant(view)
      ? view
      : (view.containers ?? [])
          .filter(isMeant)
          .map(({ id, name: own, ports }) => ({ ...view, id, name: own, ports, label: 'Container' })),
  );
  if (!found) throw new InputError(`Nothing that runs is ${kind}:${name}`);
  if (others.length > 0) {
    throw new InputError(
      `Several are ${kind}:${name}. Use one of ${[found, ...others].map(({ id }) => `${kind}:${id}`).join(', ')}`,
    );
  }
  return found;
}
