import { isMissing } from '../../../platform/folder';
import { cleanText } from '../../../text/clean';
import { nothing, type Kind } from './kind';
import { keptAmong, liveSessionsIn, shownAs } from './live-sessions';

const SHARED = 'The process that it runs in serves others too, so that stays, and with it any turn that is under way.';

/** A live agent or `run`, with all its jobs, also those that no longer run below it. */
export const findSession: Kind = async (look, key) => {
  const live = (await liveSessionsIn(look)).find(({ session }) => session.key === key);
  if (!live) return nothing('The session is not running.');
  const { session, view, agent, roots } = live;
  const { name } = view;
  if (session.kind === 'window') return nothing('An editor window is ended by closing it.', true);
  if (session.isHost) return nothing(`${name} serves several sessions. End those.`, true);
  if (roots.length === 0) return nothing(`"${name}" runs no job, and the process that it runs in serves others too.`);
  return {
    roots,
    left: new Map(keptAmong((await look.examine()).facts, live)),
    shown: { ...shownAs(view), note: agent && !session.host ? undefined : SHARED },
    cause: { reason: cleanText(`Its session, "${name}", was ended by hand`) },
    ...(view.canResume &&
      !isMissing(session.workspace ?? '') && {
        conclude: (results) => {
          const canResume = results.some(({ pid, outcome }) => pid === agent?.pid && outcome === 'killed');
          return { message: canResume ? `"${name}" can be resumed.` : '', isFailure: false, canResume };
        },
      }),
  };
};
