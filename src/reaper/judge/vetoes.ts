// Each of these turns `reap` into `review`. None can ever do the reverse.
import type { Probe, ProcessInfo } from '../../platform/types';
import { count, formatDuration, formatListener } from '../../text/format';
import { unwrap } from '../programs/program';
import { containerImageOf, hasHttpFlag } from '../programs/servers';
import { showsDetachment, whyDetached, whyHidden } from './detachment';
import { isServerProcess } from './endable';
import { whyNeeded } from './guesses';
import { stillHosted } from './hosting';
import { isKept } from './leftovers';
import { isMsys, leaderOf } from './ownership';
import { mayBeResumed, servesResumed } from './resumption';
import type { Rule, RuleTable } from './rule';
import { agentModeOf, isDisconnected, isOfCrashedRun, isOfCrashedSession, sessionStateOf } from './standing';
import { describe, type Table } from './table';
import { hasLostClient, hasTerminal, inputOf, outputOf } from './trees';
import type { Accused, Suspect } from './types';

const tooYoung: Rule = ({ table, rules, now = table.snapshot.now }, suspect) =>
  !isOfCrashedSession(suspect) &&
  // Start times are coarser than the clock, so one can lie just after the listing began.
  Math.max(0, now - suspect.tree.root.start) < rules.minAge &&
  `It is younger than ${formatDuration(rules.minAge)}`;

const onlyReports = ({ grounds }: Accused): boolean => grounds.some((traits) => traits.onlyReports);

const detached: Rule<Accused> = ({ table, rules }, suspect) =>
  !rules.reapDetached &&
  (whyDetached(table, suspect) ?? (onlyReports(suspect) ? undefined : whyHidden(table, suspect)));

const kept: Rule = (facts, { tree }) =>
  facts.leftovers
    ? isKept(facts, tree.members) && 'You chose to keep it'
    : 'Could not read whether you chose to keep it';

const agentResult: Rule = ({ table, rules }, { tree, tie }) => {
  const mode = agentModeOf(table, tree);
  if (rules.reapDetached || tie?.session.kind === 'run' || !mode || isDisconnected(table, tree)) return false;
  const output = outputOf(tree);
  if (output === 'file') return 'It is an agent job that writes to a file';
  return (
    mode === 'one-shot' &&
    (output ?? inputOf(tree)) !== 'peer-gone' &&
    'It is an agent job whose result may still be wanted'
  );
};

const hasClients: Rule = (_, { tree }) => {
  const clients = tree.members.reduce((most, info) => Math.max(most, info.clients ?? 0), 0);
  return clients > 0 && `It has ${count(clients, 'connected client')}`;
};

const container: Rule = ({ table }, { tree }) =>
  tree.members.some((info) => containerImageOf(unwrap(table.programOf(info)).invocation) !== undefined) &&
  'It is a container’s client, and ending it stops the container too';

/** Unread hang-ups are weighed by the rule on detachment, and unread attachments in dependents.ts. */
const PROBES: Readonly<Partial<Record<Probe, string>>> = {
  environment: 'its environment',
  terminal: 'whether it has a terminal',
  streams: 'its input and output',
  sockets: 'its ports and clients',
  service: 'whether it is a service',
  detached: 'whether it was detached on purpose',
};

/** Only the probes whose answer could have been a veto for this tree. */
const unreadable: Rule<Accused> = ({ table }, suspect) => {
  const { members, chain, endable } = suspect.tree;
  const isInChain = new Set(chain);
  const unread = members.flatMap((info) => {
    const program = unwrap(table.programOf(info));
    // A browser's sandboxed helpers are unreadable by design, and serve only the browser.
    if (program.role === 'helper' && !isInChain.has(info)) return [];
    return (info.unread ?? []).flatMap((probe) => {
      if (probe === 'detached' && onlyReports(suspect)) return [];
      const matters =
        probe === 'terminal'
          ? isInChain.has(info) && program.role === 'agent' && program.mode !== 'hosted'
          : isInChain.has(info) || probe === 'sockets' || probe === 'service' || endable.length === 0;
      return (matters ? PROBES[probe] : undefined) ?? [];
    });
  });
  return unread.length > 0 && `Could not read ${[...new Set(unread)].join(', or ')}`;
};

const sessionMayUse: Rule = ({ table }, suspect) =>
  sessionStateOf(suspect) === 'live' && !isDisconnected(table, suspect.tree) && 'Its session may still use it';

/** The links of its chain that are such a program. A crashed `run` has no programs that others may use. */
function linksThatAre(role: 'server' | 'agent' | 'browser', table: Table, suspect: Suspect) {
  if (isOfCrashedRun(suspect)) return [];
  return suspect.tree.chain
    .map((info) => ({ info, program: unwrap(table.programOf(info)) }))
    .filter(({ info, program }) => (role === 'server' ? isServerProcess(table, info) : program.role === role));
}

const inputHeld: Rule = ({ table }, suspect) =>
  inputOf(suspect.tree) === 'peer-alive' &&
  (suspect.tree.endable.length > 0 || linksThatAre('server', table, suspect).length > 0) &&
  !isOfCrashedRun(suspect) &&
  'Another program can still send it input';

const isServerByNameAlone = ({ grounds }: Accused): boolean => grounds.every(({ isByName }) => isByName);

const inputOpen: Rule<Accused> = (_, { tree, grounds }) =>
  grounds.every(({ needsLostClient }) => needsLostClient) &&
  !hasLostClient(tree) &&
  'Its client is not known to have disconnected';

const DESTINATIONS = { file: 'a file', terminal: 'a terminal', 'peer-alive': 'a program that is still running' };

const outputWanted: Rule<Accused> = (_, suspect) => {
  const output = outputOf(suspect.tree);
  if (!isServerByNameAlone(suspect) || output === undefined || output === 'null' || output === 'peer-gone') {
    return false;
  }
  return `It writes to ${DESTINATIONS[output]}, so someone may want the result`;
};

const terminalJob: Rule<Accused> = ({ table }, suspect) => {
  const { tree } = suspect;
  if (linksThatAre('agent', table, suspect).some(({ info }) => hasTerminal(info))) {
    return 'It is an agent that still has a terminal';
  }
  // The servers of an agent that ran in a terminal keep that terminal, but have a connection for each stream.
  const isJob = [inputOf(tree), outputOf(tree)].some((stream) => stream !== undefined && stream !== 'peer-gone');
  const mayHaveTerminal = hasTerminal(tree.root) || tree.root.unread?.includes('terminal');
  return isServerByNameAlone(suspect) && isJob && mayHaveTerminal && 'It may be a job of a terminal that is still open';
};

const browserWindow: Rule = ({ table }, suspect) =>
  linksThatAre('browser', table, suspect).some(
    ({ program }) => program.role === 'browser' && !program.browser.isHeadless,
  ) && 'It has a window, which someone may be using';

const listenersOf = ({ listens = [], innerPorts = [] }: ProcessInfo) => [...listens, ...innerPorts];

const listening: Rule = ({ table }, suspect) => {
  const { tree } = suspect;
  const servers = linksThatAre('server', table, suspect);
  if (servers.some(({ program }) => hasHttpFlag(program.invocation.args))) {
    return 'It was started as an HTTP server, so it needs no parent';
  }
  const agentsPorts = linksThatAre('agent', table, suspect)
    .flatMap(({ info }) => listenersOf(info))
    .filter((listener) => typeof listener === 'number');
  const listens = servers.length > 0 ? tree.members.flatMap(listenersOf) : agentsPorts;
  const isCutOff = servers.length > 0 ? hasLostClient(tree) : inputOf(tree) === 'peer-gone';
  return (
    listens.length > 0 && !isCutOff && `It listens on ${listens.map(formatListener).join(', ')}, so it may be shared`
  );
};

/** A daemon that no list names passes its markers on like any other, and leads the process session of its jobs. */
const throughDaemon: Rule = ({ table }, { tree, tie }) => {
  const leader = leaderOf(table, tree.root);
  const isDaemon =
    leader && leader.start >= ((tie?.starter ?? tie?.session)?.owner?.start ?? NaN) && showsDetachment(table, leader);
  return (
    isDaemon && !hasLostClient(tree) && `It was started through ${describe(table, leader)}, which is still running`
  );
};

/** Under Git Bash a running `npm test` can seem parentless. Once its agent's process is dead, nothing waits for it any more. */
const isOfDeadProcess = (suspect: Accused): boolean =>
  suspect.grounds.some(({ isOfSession }) => isOfSession) &&
  !!(suspect.tie?.session.owner ?? suspect.tie?.session.hasDeadPid);

const gitBash: Rule<Accused> = ({ table }, suspect) =>
  isMsys(table, suspect.tree.root) &&
  !isOfDeadProcess(suspect) &&
  !hasLostClient(suspect.tree) &&
  'It was started through Git Bash, where a program that is in use can seem to have no parent';

const unproven: Rule<Accused> = (_, { tie, grounds }) =>
  tie?.by === 'circumstance' &&
  grounds.some(({ isOfSession }) => isOfSession) &&
  'Only its start, its folder and its name tie it to that session';

const needed: Rule = (facts, { tree }) => whyNeeded(facts, tree.members);

export const VETOES: RuleTable<Accused> = {
  'too-young': tooYoung,
  kept,
  detached,
  'agent-result': agentResult,
  'has-clients': hasClients,
  container,
  unreadable,
  'session-may-use': sessionMayUse,
  'still-hosted': stillHosted,
  'may-be-resumed': mayBeResumed,
  'serves-resumed': servesResumed,
  'input-held': inputHeld,
  'input-open': inputOpen,
  'output-wanted': outputWanted,
  'has-terminal': terminalJob,
  'has-window': browserWindow,
  listening,
  'through-daemon': throughDaemon,
  'git-bash': gitBash,
  needed,
  unproven,
};
