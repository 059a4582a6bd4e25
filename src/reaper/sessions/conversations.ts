// Where one process serves several conversations, as Codex's daemon and Cursor's editor do, each is a session.
import { AGENTS } from '../../agents/index';
import type { AgentDescriptor, Conversation } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { homesOf } from '../../store/homes';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { looseProcessesOf } from '../judge/ownership';
import type { Table } from '../judge/table';
import { inspectOrigin } from '../listing';
import { mayBeOpenIn, pairWithProcesses, runnersAmong, type Runner } from './pairing';
import type { ResolvedSession } from './types';

/** Gives these sessions with the conversations that they have, and one more for each conversation that has no process. */
export async function separateConversations(
  context: Context,
  table: Table,
  sessions: readonly ResolvedSession[],
  warnings: string[],
): Promise<ResolvedSession[]> {
  const all = [...sessions];
  for (const agent of AGENTS.filter(({ conversations }) => conversations)) {
    const own = sessions.filter(({ kind }) => kind === agent.id);
    const runners = runnersAmong(table, agent, own);
    if (runners.length === 0) continue;
    const hosts = runners.filter(({ mode }) => mode === 'daemon' || mode === 'hosted');
    await inspectOrigin(
      context,
      hosts.flatMap(({ info }) => childrenOf(table, info)),
    );
    const hostOf = provenHosts(table, agent, hosts);
    const known = await readConversations(context, agent, [...hostOf.keys()], warnings);
    pairWithProcesses(known, own, runners);
    for (const conversation of known.filter(({ isHeld }) => isHeld)) {
      const host = hostOf.get(conversation.id) ?? likelyHostOf(conversation, hosts, runners);
      if (host) hostOf.set(conversation.id, host);
    }
    all.push(...hosts.flatMap((host) => split(host, { hostOf, known, own, runners })));
  }
  return all;
}

const childrenOf = (table: Table, info: ProcessInfo): ProcessInfo[] =>
  table.childrenOf(info).filter(({ state, user }) => state !== 'zombie' && user === info.user);

/** By conversation: the host that is the parent of its job, or whose hooks have named it. */
function provenHosts(table: Table, agent: AgentDescriptor, hosts: readonly Runner[]): Map<string, Runner> {
  const idsOf = (jobs: readonly ProcessInfo[]) => jobs.flatMap((info) => agent.markerOf(info)?.id ?? []);
  const loose = new Set(idsOf(looseProcessesOf(table)));
  return new Map(
    hosts.flatMap((host) => {
      const { ids } = host.session;
      const withJobs = [...ids.filter((id) => loose.has(id)), ...idsOf(childrenOf(table, host.info))];
      // Of all the conversations that it ever had, only those with a job and the latest are of interest.
      return [...withJobs, ...(withJobs.length > 0 ? ids.slice(-1) : [])].map((id) => [id, host] as const);
    }),
  );
}

async function readConversations(context: Context, agent: AgentDescriptor, ids: string[], warnings: string[]) {
  try {
    const homes = homesOf(context, agent).map(async (home) => (await agent.conversations?.read?.(home, ids)) ?? []);
    return (await Promise.all(homes)).flat();
  } catch (error) {
    warnings.push(`${agent.label}’s conversations could not be read: ${messageOf(error)}`);
    return [];
  }
}

function likelyHostOf({ id, mode, writtenAt }: Conversation, hosts: Runner[], runners: Runner[]): Runner | undefined {
  const named = hosts.find(({ session }) => session.ids.includes(id));
  const runner = runners.find(({ session }) => session.ids.includes(id));
  if (named || mode === 'one-shot' || runner?.isStandalone) return named;
  // What a crash left of a lock is older than the hosts that run now.
  const older = hosts.filter(({ startedAt }) => runner ?? startedAt < writtenAt);
  const daemon = older.find((host) => host.mode === 'daemon');
  return mode === 'hosted' ? (older.find((host) => host.mode === 'hosted') ?? daemon) : daemon;
}

interface Evidence {
  hostOf: ReadonlyMap<string, Runner>;
  known: readonly Conversation[];
  own: readonly ResolvedSession[];
  runners: readonly Runner[];
}

/** Hands a host's conversations to the terminals that show them, and gives a new session for each of the rest. */
function split(runner: Runner, { hostOf, known, own, runners }: Evidence): ResolvedSession[] {
  const { session: host, mode } = runner;
  const ids = [...hostOf].flatMap(([id, each]) => (each === runner ? id : []));
  // A program that an editor or a script has started for one conversation is simply that conversation's.
  if (mode === 'hosted' && !host.isShared && ids.length < 2) {
    host.ids = [...new Set([...host.ids, ...ids])];
    return [];
  }
  if (mode !== 'daemon' && ids.length === 0) return [];
  const [latest, { kind, owner, workspace, inherited }] = [host.ids.at(-1), host];
  Object.assign(host, { isHost: true, ids: [] });

  return ids.flatMap((id): ResolvedSession[] => {
    const conversation = known.find((each) => each.id === id);
    const isHeld = conversation?.isHeld ?? id === latest;
    const terminals = own.filter(({ ids: had }) => had.includes(id));
    for (const terminal of terminals) {
      Object.assign(terminal, { host: host.key, isHeld: terminal.isHeld === true || isHeld });
      // Its hooks run in the host, so nothing tells its crash from its exit, and either leaves the jobs with the host.
      if (terminal.state === 'unknown') terminal.state = 'ended';
    }
    const isOpen = !conversation || mayBeOpenIn(runners, conversation, terminals);
    if (terminals.some(({ state }) => state === 'live') || (terminals.length > 0 && !isOpen)) return [];
    return [
      {
        key: `${host.key}-${id.replace(/[^\w-]/g, '').slice(0, 64)}`,
        kind,
        state: isOpen ? 'live' : 'ended',
        owner,
        isShared: true,
        host: host.key,
        isHeld,
        ids: [id],
        workspace: conversation?.workspace ?? workspace,
        inherited,
        processes: [],
      },
    ];
  });
}
