// Judges a shell command by whom it would signal. It is a seat belt: what cannot be worked out passes.
import vm from 'node:vm';
import type { ProcessInfo, TcpSocket } from '../../platform/types';
import { groupBy } from '../../text/group';
import type { Context } from '../context';
import { examineOwners } from '../examine';
import type { Table } from '../judge/table';
import { isWrapper } from '../judge/trees';
import { portsOf } from '../totals';
import { mention, ownersIn, type Caller } from './owners';
import { hitsOf } from './script';
import { ownName } from './tools/common';
import type { Hit } from './types';

/** For following the script, in which a pattern may backtrack. */
const TIME_LIMIT_MS = 400;
const MAX_NAMED = 8;
const USES_PORTS = /lsof|fuser|kill-?port|\bss\b|netstat|NetTCP/i;

export interface Objection {
  /** Only PIDs that the command spells out are at stake, so the person may be asked. */
  isDeliberate: boolean;
  /** For the model. */
  reason: string;
  /** One for each process at stake. */
  harms: string[];
}

/** Undefined where the command may run. */
export async function judgeCommand(
  context: Context,
  table: Table,
  command: string,
  caller: Caller,
): Promise<Objection | undefined> {
  const hits = await findHits(context, table, command, caller);
  if (hits.length === 0) return undefined;
  const examination = await examineOwners(context, table);
  const { facts } = examination;
  const ownerOf = ownersIn(examination, caller);
  const judged = hits.map((hit) => ({ ...hit, ...ownerOf(hit.info) }));
  const free = judged.filter(({ whose }) => whose === 'own' || whose === 'orphan');
  const held = judged.filter(
    (hit) => !free.includes(hit) && !(hit.isLiteral && (hit.whose === 'person' || hit.whose === 'kept')),
  );
  if (held.length === 0) return undefined;

  // The program that a search was for tells more than the shell around it, whose command line has the same words.
  const telling = held
    .toSorted((a, b) => Number(isWrapper(facts.table, a.info)) - Number(isWrapper(facts.table, b.info)))
    .slice(0, MAX_NAMED);
  await context.platform.inspectUsage(telling.map(({ info }) => info));
  const harms = telling.map(({ info, text }) => `${mention(facts, info)} is ${text}`);
  if (held.length > telling.length) harms.push(`${held.length - telling.length} more are not yours either`);
  const own = free.map(({ info }) => info.pid);
  const instead =
    own.length > 0
      ? `To end only your own part, run: ${killCommandFor(facts.table, own)}`
      : 'None of it is yours. Leave it running, or ask the person.';
  return {
    isDeliberate: held.every(({ isLiteral }) => isLiteral),
    harms,
    reason: `This would end what is not yours: ${harms.join('; ')}. ${instead}`,
  };
}

export const killCommandFor = ({ snapshot }: Table, pids: readonly number[]): string =>
  snapshot.capabilities.hasWindowsQuoting
    ? `taskkill -f ${pids.map((pid) => `-pid ${pid}`).join(' ')}`
    : `kill ${pids.join(' ')}`;

/** Each process once. One that is both spelt out and found counts as found. */
async function findHits(context: Context, table: Table, command: string, caller: Pick<Caller, 'pid'>): Promise<Hit[]> {
  const self = table.get(table.snapshot.selfPid ?? NaN);
  const above = self ? [self, ...table.ancestorsOf(self)] : [];
  const hook = new Set(
    above.slice(
      0,
      Math.max(
        1,
        above.findIndex(({ pid }) => pid === caller.pid),
      ),
    ),
  );
  const processes = table.snapshot.processes
    .filter((info) => !hook.has(info) && info.state !== 'zombie')
    .sort((a, b) => a.pid - b.pid);
  const machine = { table, processes, sockets: USES_PORTS.test(command) ? await socketsOf(context, processes) : [] };
  const variables = {
    USER: ownName(),
    UID: table.snapshot.user,
    ...(caller.pid !== undefined && { PPID: String(caller.pid) }),
  };
  const hits = withinTime(() => hitsOf(command, machine, variables)) ?? [];
  return [...groupBy(hits, ({ info }) => info)].map(([info, all]) => ({
    info,
    isLiteral: all.every(({ isLiteral }) => isLiteral),
  }));
}

async function socketsOf({ platform }: Context, processes: readonly ProcessInfo[]): Promise<TcpSocket[]> {
  if (platform.readTcpSockets) return platform.readTcpSockets(processes.map(({ pid }) => pid));
  await platform.inspectListeners(processes.map((info) => [info]));
  return processes.flatMap(({ pid, listens }) => portsOf(listens).map((localPort) => ({ pid, localPort })));
}

/** Only a script's own time limit can interrupt a regular expression. */
function withinTime<T>(work: () => T): T | undefined {
  try {
    return vm.runInNewContext('work()', { work }, { timeout: TIME_LIMIT_MS }) as T;
  } catch {
    return undefined;
  }
}
