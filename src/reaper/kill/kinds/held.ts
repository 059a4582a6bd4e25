// A container, a tmux session or a pm2 app is ended through its own daemon.
import type { ProcessInfo } from '../../../platform/types';
import { appendHistory } from '../../../store/history';
import { cleanText } from '../../../text/clean';
import { messageOf } from '../../../text/errors';
import { inspectHeld } from '../../held';
import { containerClientsIn } from '../../held/daemons';
import type { Judged } from '../../held/types';
import { carrierKindOf } from '../../judge/ownership';
import { describe } from '../../judge/table';
import type { Facts } from '../../judge/types';
import { APP } from '../../programs/known';
import type { HeldKind } from '../../report';
import type { Target } from '../target';
import { nothing, type Kind, type Look } from './kind';

const known = new WeakMap<Look, Partial<Record<HeldKind, Promise<Judged[]>>>>();

export function heldIn(look: Look, kind: HeldKind): Promise<Judged[]> {
  const lists = known.get(look) ?? {};
  known.set(look, lists);
  return (lists[kind] ??= look
    .examine()
    .then((examination) => inspectHeld(look.context, examination, { kinds: [kind], isThorough: true })));
}

/** Why not even a person's choice ends it. */
export function whyHeldStays({ table }: Facts, { held, view }: Judged): string | undefined {
  if (view.rule !== undefined) return `it is protected by "${view.rule}"`;
  if (held.members.some((info) => table.isSelf(info))) return 'the reaper itself runs in it';
  const carrier = held.members.find((info) => carrierKindOf(table, info) === APP.what);
  return carrier && `it holds ${describe(table, carrier)}, which is ${APP.what}`;
}

export const findHeld =
  (kind: HeldKind): Kind =>
  async (look, id, { isUnasked }) => {
    const { context, warnings } = look;
    const judged = (await heldIn(look, kind)).find(
      ({ held }) => held.id === id || held.containers?.some((each) => each.id === id),
    );
    if (!judged) return nothing('It is not running, or its daemon does not answer.');
    const { held, view } = judged;
    const { config, facts } = await look.examine();
    const part = held.id === id ? undefined : view.containers?.find((each) => each.id === id);
    const { name, ports } = part ?? view;
    const [label, memoryBytes] = part ? ['Container'] : [view.label, view.memoryBytes];
    const why =
      whyHeldStays(facts, judged) ?? (isUnasked && view.standing !== 'zombie' ? 'it is no zombie any more' : undefined);
    if (why !== undefined) return nothing(cleanText(`${label} ${name} stays, as ${why}.`), !isUnasked);
    let failure: string | undefined;

    return {
      roots: [],
      shown: {
        name,
        label,
        ports,
        memoryBytes,
        about: part?.image ?? view.command,
        note: held.note,
        caution: held.caution && cleanText(held.caution),
      },
      async end({ reason = 'It was chosen by hand', trigger = 'kill' }) {
        const reasons = [...(isUnasked ? [] : [reason]), ...(view.standing ? view.reasons : [])];
        const entry = {
          kind,
          id,
          name,
          trigger,
          reasons,
          command: view.command,
          cwd: view.cwd,
          listens: ports,
          memoryBytes,
          at: new Date().toISOString(),
        };
        const record = (outcome: string) =>
          appendHistory(context.paths, [{ ...entry, outcome }]).catch((error: unknown) =>
            warnings.push(`The history could not be written: ${messageOf(error)}`),
          );
        await record('unconfirmed');
        failure = await held.stop(config.grace, part?.id).then(() => undefined, messageOf);
        await record(failure === undefined ? 'stopped' : 'survived');
      },
      conclude: () => ({
        message: cleanText(
          failure === undefined ? `${label} ${name} was stopped.` : `${label} ${name} could not be stopped: ${failure}`,
        ),
        isFailure: failure !== undefined,
        isStopped: failure === undefined,
      }),
    };
  };

/** The containers whose clients are among these processes. A client's end would leave its container running. */
export async function containersEndedWith(look: Look, doomed: readonly ProcessInfo[]): Promise<Target[]> {
  const { table } = (await look.examine()).facts;
  if (!containerClientsIn(table).some((client) => doomed.includes(client))) return [];
  return (await heldIn(look, 'container'))
    .filter(({ held, view }) => view.standing !== 'kept' && held.clients?.some((client) => doomed.includes(client)))
    .map(({ held: { kind, id } }) => ({ kind, id }));
}
