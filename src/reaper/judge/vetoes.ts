// Each of these turns `reap` into `review`. None can ever do the reverse.
import type { Probe } from '../../platform/types';
import { count, formatDuration, formatListener } from '../../text/format';
import { unwrap } from '../programs/program';
import { containerImageOf, hasHttpFlag } from '../programs/servers';
import { whyDetached } from './detachment';
import { isParentless } from './ownership';
import { describe, type Table } from './table';
import { hasTerminal, inputOf, isServerProcess } from './trees';
import type { Facts, Suspect, Tree } from './types';

type Veto = (facts: Facts, suspect: Suspect) => string | false | undefined;

const PROBES: Readonly<Record<Probe, string>> = {
  environment: 'its environment',
  terminal: 'whether it has a terminal',
  streams: 'its input and output',
  sockets: 'its ports and clients',
  service: 'whether it is a service',
  detached: 'whether it was detached on purpose',
};

/** A session that has crashed has started nothing since. */
export const isOfCrashedSession = ({ tree, claim }: Suspect): boolean =>
  claim?.session.state === 'crashed' &&
  claim.session.kind !== 'window' &&
  !(tree.root.start > (claim.session.deadSince ?? Infinity));

/** Everything below `run` is its own to end, terminal and input included. */
const isOfCrashedRun = (suspect: Suspect): boolean =>
  isOfCrashedSession(suspect) && suspect.claim?.session.kind === 'run';

const VETOES: readonly Veto[] = [
  ({ table, rules }, suspect) =>
    !isOfCrashedSession(suspect) &&
    // Start times are coarser than the clock, so one can lie just after the listing began.
    Math.max(0, table.snapshot.now - suspect.tree.root.start) < rules.minAge &&
    `It is younger than ${formatDuration(rules.minAge)}`,

  ({ table, rules }, suspect) => !rules.reapDetached && whyDetached(table, suspect),

  (_, { tree }) => {
    const clients = tree.members.reduce((most, info) => Math.max(most, info.clients ?? 0), 0);
    return clients > 0 && `It has ${count(clients, 'connected client')}`;
  },

  ({ table }, { tree }) =>
    tree.members.some((info) => containerImageOf(unwrap(table.programOf(info)).invocation) !== undefined) &&
    'It is a container’s client, and ending it may leave the container running: check `docker ps`',

  ({ table }, { tree }) => {
    const unread = unreadProbesOf(table, tree).map((probe) => PROBES[probe]);
    return unread.length > 0 && `Could not read ${unread.join(', or ')}`;
  },

  ({ table }, suspect) => !isOfCrashedRun(suspect) && whyMayBeInUse(table, suspect),

  ({ table }, { tree: { root }, claim }) => {
    // A daemon that no list names passes its markers on like any other, and leads the process session of its jobs.
    const leader = root.sid === root.pid ? undefined : table.get(root.sid ?? NaN);
    const isDaemon = leader?.detached === true && leader.start >= (claim?.session.owner?.start ?? NaN);
    return (
      isDaemon &&
      root.stdin !== 'peer-gone' &&
      `It was started through ${describe(table, leader)}, which is still running`
    );
  },
];

export const vetoesOf = (facts: Facts, suspect: Suspect): string[] =>
  VETOES.flatMap((veto) => veto(facts, suspect) || []);

function whyMayBeInUse(table: Table, { tree, claim }: Suspect): string | undefined {
  const input = inputOf(tree);
  if (claim?.session.state === 'live' && claim.session.kind !== 'window' && input !== 'peer-gone') {
    return 'Its session may still use it';
  }
  for (const info of tree.chain) {
    const program = unwrap(table.programOf(info));
    const isServer = isServerProcess(table, info);
    if ((isServer || program.role === 'agent') && input === 'peer-alive') {
      return 'Something still holds the other end of its input';
    }
    if (program.role === 'agent' && hasTerminal(info)) return 'It is an agent that still has a terminal';
    if (program.role === 'browser' && !program.browser.isHeadless) return 'It has a window, which someone may be using';
    if (
      program.role === 'agent' &&
      input !== 'peer-gone' &&
      info.listens?.some((listener) => typeof listener === 'number')
    ) {
      return 'It is an agent that listens on a port';
    }
    if (!isServer) continue;
    if (hasHttpFlag(program.invocation.args)) return 'It was started as an HTTP server, so it needs no parent';
    const listens = tree.members.flatMap((member) => member.listens ?? []);
    if (listens.length > 0 && input !== 'peer-gone') {
      return `It listens on ${listens.map(formatListener).join(', ')}, so it may be a shared daemon`;
    }
    if (tree.root.stdout === 'terminal' && !isParentless(table, tree.root)) {
      return 'It writes to a terminal, as the end of a pipeline does';
    }
  }
  return undefined;
}

/** Only the probes whose answer could have been a veto for this tree. */
function unreadProbesOf(table: Table, { members, chain, listedAs }: Tree): Probe[] {
  const isInChain = new Set(chain);
  const unread = members.flatMap((info) => {
    const program = unwrap(table.programOf(info));
    // A browser's sandboxed helpers are unreadable by design, and serve only the browser.
    if (program.role === 'helper' && !isInChain.has(info)) return [];
    return (info.unread ?? []).filter((probe) => {
      if (probe === 'terminal') return isInChain.has(info) && program.role === 'agent' && program.mode !== 'hosted';
      return isInChain.has(info) || probe === 'sockets' || probe === 'service' || (probe === 'detached' && !listedAs);
    });
  });
  return [...new Set(unread)];
}
