// The plain text of tooltips, Copy Details and documents.
import type { Explanation, Finding, ProcessView, SessionView } from '../../reaper/report';
import { shorten } from '../../text/clean';
import { count, formatBytes, formatDuration, formatListener } from '../../text/format';
import { atMost, bullets, cpuOf, dotted, lines, memoryOf } from './words';

const VERDICTS = {
  reap: 'Abandoned: a sweep ends it',
  review: 'For your review: sweeps leave it alone',
  none: 'Not listed: sweeps leave it alone',
};

export const describeVerdict = ({ verdict, dueAt }: Pick<Explanation, 'verdict' | 'dueAt'>): string =>
  dueAt ? `Due: the first sweep after ${new Date(dueAt).toLocaleTimeString()} ends it` : VERDICTS[verdict];

export const STATES = { live: 'live', ended: 'ended', crashed: 'crashed', unknown: 'end unknown' };

function processFacts(process: ProcessView): string {
  const { pid, ppid, ageMs, state, rssBytes, listens = [], clients, cwd, startedBy, command } = process;
  const age = ageMs !== undefined && `started ${formatDuration(ageMs)} ago`;
  const memory = rssBytes !== undefined && formatBytes(rssBytes);
  const listeners = atMost(listens.map(formatListener), 10).join(', ');
  return lines(
    dotted(`PID ${pid}`, `parent ${ppid}`, age, state === 'zombie' ? 'defunct' : state, memory, cpuOf([process])),
    listens.length > 0 && `Listens on ${listeners}${clients ? `, with ${count(clients, 'client')}` : ''}`,
    cwd !== undefined && `Folder: ${cwd}`,
    startedBy !== undefined && `Started by: ${startedBy}`,
    `Command: ${command}`,
  );
}

export function treeDetails(name: string, verdict: string, reasons: string[], tree: readonly ProcessView[]): string {
  const [root, ...others] = tree;
  const listed = others.map(({ pid, command }) => `PID ${pid}: ${shorten(command, 120)}`);
  return lines(
    name,
    verdict,
    ...bullets(reasons),
    '',
    root && processFacts(root),
    ...(others.length > 0 ? ['', dotted(`With ${others.length} more`, inAll(tree)), ...atMost(listed, 10)] : []),
  );
}

function inAll(tree: readonly ProcessView[]): string | undefined {
  const memory = memoryOf(tree);
  return memory && `${memory} in all`;
}

export const findingDetails = (finding: Finding): string =>
  treeDetails(finding.name, describeVerdict(finding), finding.reasons, finding.processes);

export const sessionDetails = ({ label, state, owner, workspace, ids, startedAt }: SessionView): string =>
  lines(
    dotted(label, STATES[state], owner && `PID ${owner.pid}`),
    workspace !== undefined && `Workspace: ${workspace}`,
    startedAt !== undefined && `Started: ${new Date(startedAt).toLocaleString()}`,
    ids.length > 0 && `Session: ${atMost(ids.toReversed(), 3).join(', ')}`,
  );
