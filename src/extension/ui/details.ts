// The plain text of tooltips, Copy Details and documents.
import {
  describeActivity,
  describeSpending,
  describeSpent,
  describeStanding,
  describeSubject,
  describeTotals,
  formatCost,
  formatMoment,
  formatPorts,
  nameState,
  type CopiesEntry,
  type Entry,
  type Figures,
  type Group,
  type HeldView,
  type JobEntry,
  type ProcessEntry,
  type ProcessView,
  type ResumableSession,
  type SessionView,
  type SubagentEntry,
} from '../../api/presenting';
import { shorten } from '../../text/clean';
import { count, formatBytes, formatDuration, formatListener } from '../../text/format';
import { atMost, bullets, dotted, formatCpu, formatMemory, lines } from './words';

const MAX_REASONS = 6;

interface Style {
  /** For a tooltip, which the editor keeps until its row is redrawn: without memory, CPU, ages and clients. */
  isSteady?: boolean;
}

export function detailsOf(entry: Group | Entry | ProcessEntry, style: Style = {}): string {
  switch (entry.kind) {
    case 'session':
    case 'no-session':
    case 'protected':
      return groupDetails(entry, style);
    case 'parked':
      return entry.parked ? parkedDetails(entry.parked) : entry.label;
    case 'job':
      return jobDetails(entry, style);
    case 'process':
      return processDetails(entry, style);
    case 'copies':
      return copiesDetails(entry, style);
    case 'subagent':
      return subagentDetails(entry, style);
    case 'held':
      return heldDetails(entry.held, style);
    case 'rule':
      return lines(entry.label, ...entry.reasons);
  }
}

type Heading = Pick<ProcessEntry, 'label' | 'dueAt' | 'reasons'> & Pick<Entry, 'standing'>;

const heading = (entry: Heading): string => lines(entry.label, describeStanding(entry), ...bullets(entry.reasons), '');

export const processDetails = (entry: Heading & { process: ProcessView }, style: Style = {}): string =>
  lines(heading(entry), processFacts(entry.process, style));

/** "410 MB in all · 12% CPU". */
const usageOf = ({ memoryBytes, cpuPercent }: Partial<Figures>, { isSteady }: Style, suffix = ''): string | false =>
  !isSteady &&
  !!memoryBytes &&
  dotted(formatBytes(memoryBytes) + suffix, cpuPercent !== undefined && formatCpu(cpuPercent));

/** "Zombie" and "running" are standings here, so the system's states of those names are not given as they are. */
const NOTABLE_STATES: Partial<Record<string, string>> = { zombie: 'defunct', stopped: 'stopped' };

function processFacts(process: ProcessView, style: Style): string {
  const { pid, ppid, startedAt, ageMs, state = '', listens = [], clients, cwd, startedBy, command } = process;
  const started = style.isSteady
    ? startedAt !== undefined && `started at ${formatMoment(startedAt)}`
    : ageMs !== undefined && `started ${formatDuration(ageMs)} ago`;
  const served = clients && !style.isSteady ? `, with ${count(clients, 'client')}` : '';
  return lines(
    dotted(`PID ${pid}`, `parent ${ppid}`, started, NOTABLE_STATES[state], usageOf(process, style)),
    listens.length > 0 && `Listens on ${listenersOf(listens)}${served}`,
    cwd !== undefined && `Folder: ${cwd}`,
    startedBy !== undefined && `Started by: ${startedBy}`,
    `Command: ${command}`,
  );
}

const listenersOf = (listens: SessionView['listens']): string => atMost(listens.map(formatListener), 10).join(', ');

/** A process among others, on one line. */
export function processLine({ pid, listens, memoryBytes, command }: ProcessView, { isSteady }: Style = {}): string {
  const memory = !isSteady && !!memoryBytes && formatMemory(memoryBytes);
  return `${dotted(`PID ${pid}`, formatPorts(listens, 2), memory)}: ${shorten(command, 120)}`;
}

/** The program is described, and its wrappers are among the others. */
function jobDetails(job: JobEntry, style: Style): string {
  const { program, processes, figures } = job;
  const others = processes.flatMap(({ process }) => (process.pid === program.pid ? [] : processLine(process, style)));
  const together = dotted(`With ${others.length} more`, usageOf(figures, style, ' in all'));
  return lines(
    heading(job),
    processFacts(program, style),
    ...(others.length > 0 ? ['', together, ...atMost(others, 10)] : []),
  );
}

export function heldDetails(held: HeldView, style: Style = {}): string {
  const { name, label, startedAt, ports, cwd, command, containers = [] } = held;
  return lines(
    heading({ ...held, label: name }),
    dotted(label, `started at ${formatMoment(startedAt)}`, usageOf(held, style)),
    ports.length > 0 && `Listens on ${listenersOf(ports)}`,
    cwd !== undefined && `Folder: ${cwd}`,
    command !== undefined && `Runs: ${command}`,
    ...atMost(
      containers.map((each) => dotted(each.id.slice(0, 12), each.name, formatPorts(each.ports))),
      10,
    ),
  );
}

function copiesDetails(copies: CopiesEntry, style: Style): string {
  const { figures, reasons, children } = copies;
  const pids = children.flatMap(({ processes }) => processes.map(({ process }) => String(process.pid)));
  return lines(
    heading({ ...copies, reasons: atMost(reasons, MAX_REASONS) }),
    dotted(count(pids.length, 'process', 'processes'), usageOf(figures, style), formatPorts(figures.ports, 10)),
    `PIDs: ${atMost(pids, 40).join(', ')}`,
  );
}

const groupDetails = ({ session, label, reasons, figures, totals, spent }: Group, style: Style): string =>
  lines(
    session ? sessionDetails(session, style) : lines(label, usageOf(figures, style, ' in all')),
    describeSpending({ spent }),
    ...reasons,
    ...describeTotals(totals),
  );

const parkedDetails = (parked: ResumableSession): string =>
  lines(
    parked.name,
    dotted(...describeSubject(parked)) || undefined,
    dotted(
      parked.label,
      `parked at ${formatMoment(parked.parkedAt ?? '')}`,
      `freed ${formatMemory(parked.memoryBytes ?? 0)}`,
    ),
    `Workspace: ${parked.workspace}`,
    `Resume runs: ${parked.command}`,
    ...atMost(
      parked.jobs.map(({ command, ports }) => dotted(`It had: ${shorten(command, 120)}`, formatPorts(ports))),
      10,
    ),
  );

export function sessionDetails(session: SessionView, style: Style = {}): string {
  const { name, label, idleMs, owner, listens, workspace, ids, startedAt } = session;
  const activity = style.isSteady && idleMs !== undefined ? 'idle' : describeActivity(session);
  return lines(
    name !== label && name,
    dotted(...describeSubject(session)) || undefined,
    dotted(label, nameState(session), activity, owner && `PID ${owner.pid}`),
    usageOf(session, style, ' in all'),
    listens.length > 0 && `Listens on ${listenersOf(listens)}`,
    workspace !== undefined && `Workspace: ${workspace}`,
    startedAt !== undefined && `Started: ${formatMoment(startedAt)}`,
    ids.length > 0 && `Session: ${atMost(ids.toReversed(), 3).join(', ')}`,
  );
}

function subagentDetails({ label, state, reasons, subagent }: SubagentEntry, { isSteady }: Style): string {
  const { id, agentType, model, activity, tokens, subtreeTokens, costUsd } = subagent;
  const exact = (n: number) => n.toLocaleString('en');
  return lines(
    label,
    activity !== undefined && `Now: ${activity}`,
    dotted(`Subagent ${id}`, agentType, state),
    ...reasons,
    dotted(
      `Started at ${formatMoment(subagent.startedAt)}`,
      !isSteady && `runtime ${formatDuration(subagent.runtimeMs)}`,
      `last active at ${formatMoment(subagent.lastActivityAt)}`,
    ),
    !!model &&
      (costUsd === null
        ? `No price is known for ${model}. subagents.prices in the rules can give one`
        : `About ${formatCost(costUsd)} at the list prices of ${model}`),
    `Tokens: ${exact(tokens.total)} (${exact(tokens.input)} input, ${exact(tokens.output)} output, ` +
      `${exact(tokens.cacheCreation)} cache write, ${exact(tokens.cacheRead)} cache read)`,
    subtreeTokens.total > tokens.total &&
      `With its descendants: ${describeSpent(subagent.subtreeCostUsd, subtreeTokens.total)}`,
  );
}
