import { cleanText } from '../../../text/clean';
import { holdingsOf } from '../../holdings';
import { carrierKindOf } from '../../judge/ownership';
import { identityKey } from '../../judge/table';
import { viewSessions } from '../../session-views';
import { topsAmong } from '../tops';
import type { Found, Kind } from './kind';

const SHARED = 'The process that it runs in serves others too, so that stays, and with it any turn that is under way.';

const nothing = (message: string, isFailure = false): Found => ({
  roots: [],
  conclude: () => ({ message, isFailure }),
});

/** A live agent or `run`, with all its jobs, also those that no longer run below it. */
export const findSession: Kind = async (look, key) => {
  const examination = await look.examine();
  const { facts } = examination;
  const { table } = facts;
  const holdings = holdingsOf(examination);
  const [session, holding] = [...holdings].find(([each]) => each.key === key) ?? [];
  const view = viewSessions(facts, holdings, 0).find((each) => each.key === key);
  if (!holding || !view || session?.state !== 'live') return nothing('The session is not running.');
  if (session.kind === 'window') return nothing('An editor window is ended by closing it.', true);
  if (session.isHost) return nothing(`${view.name} serves several sessions. End those.`, true);

  const { name, label, idleMs } = view;
  const agent = holding.own.slice(0, 1).filter((info) => !carrierKindOf(table, info));
  const roots = topsAmong(
    table,
    [...agent, ...holding.processes, ...holding.listed].filter(({ state }) => state !== 'zombie'),
  );
  if (roots.length === 0) return nothing(`"${name}" runs no job, and the process that it runs in serves others too.`);
  const kept = roots.filter((info) => facts.leftovers?.get(identityKey(info))?.isKept);
  return {
    roots,
    left: new Map(kept.map((info) => [info, 'You chose to keep it'])),
    shown: { name, label, idleMs, note: agent.length > 0 && !session.host ? undefined : SHARED },
    cause: { reason: cleanText(`Its session, "${name}", was ended by hand`) },
  };
};
