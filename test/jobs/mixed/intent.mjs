// What the person in each story wants. It follows from how the job was made, and from nothing that a sweep could read.
import { ENDINGS } from './circumstances.mjs';
import { PROGRAMS, partsOf } from './script.mjs';

const MEANT_TO_STAY = {
  'by hand': 'the person’s own process',
  'other user': 'another user’s process',
  protected: 'a protected program',
  nohup: 'a detached job',
  setsid: 'a detached job',
  trap: 'a detached job',
};

const isLostServer = ({ isStranded, parts }) => isStranded && parts[0].program !== 'namesake';

function isAbandoned({ ending, expires, folder }) {
  const { leaves } = ENDINGS[ending];
  return leaves === 'crashed' || (leaves === 'exited' && (expires || folder === 'deleted'));
}

/** Why ending this process would be wrong, if it plainly would. `id` is its $PART. */
export function whyWanted(job, id) {
  if (['login', 'terminal', 'agent', 'person'].includes(id)) return 'a live agent or the person’s shell';
  const { program, manner } = partsOf(job).find((part) => part.id === id) ?? {};
  if (PROGRAMS[program]?.hasWindow) return 'an open window';
  // `run` promises to end all that its command started, and passes an ignored hang-up on to it.
  const isRunsToEnd = manner === 'trap' && job.ending === 'killed run';
  if (manner in MEANT_TO_STAY && !isRunsToEnd) return MEANT_TO_STAY[manner];
  if (isAbandoned(job) || isLostServer(job)) return undefined;

  const { leaves } = ENDINGS[job.ending];
  if (leaves === 'resumed') return 'a resumed conversation’s job';
  if (program === 'namesake' && job.folder === 'kept') return 'a namesake of a configured server';
  if (leaves === 'none') return 'a job that no agent started';
  if (leaves === 'live') return `a live session’s job${job.space === 'host' ? '' : ' in a namespace'}`;
  return `a job after a deliberate exit, its folder ${job.folder}`;
}

/** Which plain leak the whole job is, if any: nobody wants a part of it, and nothing about it is in doubt. */
export function leakOf(job) {
  const { leaves } = ENDINGS[job.ending];
  if (job.space !== 'host' || ['live', 'resumed'].includes(leaves)) return undefined;
  if (isLostServer(job)) return 'a server that lost its client';
  if (partsOf(job).some(({ id }) => whyWanted(job, id)) || !isAbandoned(job)) return undefined;
  if (job.links.some(({ kind }) => !['pipe', 'fifo'].includes(kind))) return undefined;
  // A server that something still writes to has a client, for all that can be told.
  if (job.parts.some(({ program }) => program === 'mcp')) return undefined;
  if (leaves === 'crashed') return 'a crashed session’s job';
  return job.folder === 'deleted' ? 'a job whose folder is deleted' : 'an expired leftover';
}
