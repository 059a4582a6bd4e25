import { agentOf } from '../../../agents';
import type { ProcessInfo } from '../../../platform/types';
import { removeParked, writeParked, type Parked } from '../../../store/parked';
import { cleanText } from '../../../text/clean';
import { messageOf } from '../../../text/errors';
import type { Context } from '../../context';
import { identityKey, subtreeOf, type Table } from '../../judge/table';
import { treeOf } from '../../judge/trees';
import type { Facts, Session } from '../../judge/types';
import { inspectAttachments } from '../../listing';
import { whyNotParked } from '../../parking/obstacles';
import { portableLaunch } from '../../parking/resume';
import { worksIn } from '../../programs/places';
import { inspectSessions } from '../../sessions/about';
import { readSessionFiles } from '../../sessions/resolve';
import { bytesOf, portsOf, usageOf } from '../../totals';
import { detachedAmong } from '../detached';
import { neededAmong } from '../needed';
import { describeJobs } from '../origin';
import { whyRefusedNow } from '../resolve';
import { topsAmong } from '../tops';
import { whyStaying } from '../victims';
import { nothing, type Kind } from './kind';
import { keptAmong, liveSessionsIn, shownAs } from './live-sessions';

const UNSENT = 'Text that was typed and not sent is lost. The conversation can be resumed.';

/** Ends a session whose conversation can be brought back, once the way to do that is written down. */
export const findPark: Kind = async (look, key, conditions) => {
  const { context } = look;
  const all = await liveSessionsIn(look);
  const live = all.find(({ session }) => session.key === key);
  if (!live) return nothing('The session is not running.');
  const examination = await look.examine();
  const { facts } = examination;
  const { session, view, agent, roots } = live;
  const notParked = (why: string): string => cleanText(`${view.name} is not parked, as ${why}.`);
  const obstacle = await whyNotParked({ ...live, context, facts }, conditions);
  if (obstacle !== undefined || !agent) return nothing(notParked(obstacle ?? ''), true);

  const tops = topsAmong(facts.table, live.jobs);
  const { clears } = conditions;
  const detached = [...(await detachedAmong(context, examination, tops))].filter(
    ([info]) => clears === undefined || !worksIn(info, clears),
  );
  const left = new Map([...detached, ...keptAmong(facts, live)]);
  const going = tops.filter((top) => !left.has(top));
  // The others may be parked in the same go.
  await inspectAttachments(
    context,
    all.flatMap(({ jobs }) => jobs),
  );
  const needed = await neededAmong(context, facts, going, { others: live.own, tie: { session, by: 'record' } });
  for (const [top, why] of needed) left.set(top, why);
  const staying = new Map([...left].map(([info, why]) => [identityKey(info), why]));
  const goes = (info: ProcessInfo): boolean => !whyStaying(facts, staying, info);
  // Its jobs must not go without it.
  const refusal = await whyRefusedNow(context, examination, [agent, ...subtreeOf(facts.table, agent, goes).slice(1)]);
  if (refusal !== undefined) return nothing(notParked(refusal.replace(/^\w/, (first) => first.toLowerCase())), true);
  const jobs = tops.filter(goes).map((top) => subtreeOf(facts.table, top, goes));
  const memoryBytes = bytesOf([...live.own, ...jobs.flat()]);
  let failure: string | undefined;

  return {
    roots,
    left,
    shown: { ...shownAs(view), memoryBytes, note: UNSENT },
    cause: {
      reason: cleanText(
        `Its session, "${view.name}", was parked${conditions.isUnasked ? ' by your "parkIdleAfter"' : ''}`,
      ),
      trigger: 'park',
    },
    async prepare() {
      try {
        const { name, title, branch } = view;
        const { kind, workspace = '', about } = session;
        const way = { key, kind, id: about?.stored?.id ?? '', workspace, launch: portableLaunch(context, session) };
        const had = await jobsToOffer(context, facts, jobs);
        if (conditions.ifIdleFor !== undefined && (await hasWoken(context, facts.table, session))) {
          failure = 'it has just gone back to work';
        } else {
          writeParked(context.paths, { ...way, name, title, branch, parkedAt: Date.now(), memoryBytes, jobs: had });
        }
      } catch (error) {
        failure = `the way to resume it could not be written down (${messageOf(error)})`;
      }
      return failure === undefined;
    },
    conclude(results) {
      const outcome = results.find(({ pid }) => pid === agent.pid)?.outcome;
      if (failure === undefined && outcome !== undefined && !['killed', 'gone'].includes(outcome)) {
        failure = 'its agent could not be ended';
        removeParked(context.paths, key);
      }
      if (failure !== undefined) return { message: notParked(failure), isFailure: true };
      return { message: `Parked ${view.name}.`, isFailure: false, canResume: true };
    },
  };
};

/** Without the servers, which the agent starts again by itself. */
async function jobsToOffer(context: Context, facts: Facts, jobs: readonly ProcessInfo[][]): Promise<Parked['jobs']> {
  const own = jobs.filter(([top]) => top && treeOf(facts, top)?.endable.length === 0);
  const described = await describeJobs(context, facts, own);
  return described.flatMap((job, index) => (job ? { ...job, ports: portsOf(usageOf(own[index] ?? []).listens) } : []));
}

/** Reads its agent's files once more. */
async function hasWoken(context: Context, table: Table, session: Session): Promise<boolean> {
  const agent = agentOf(session.kind);
  const files = agent ? readSessionFiles(context, agent, table, []) : [];
  const { phase, idleSince } = files.findLast(({ id }) => id === session.about?.stored?.id) ?? {};
  const now: Session = { ...session, phase, idleSince, about: undefined };
  await inspectSessions(context, table, [now]);
  return now.phase !== 'idle' || now.idleSince !== session.idleSince;
}
