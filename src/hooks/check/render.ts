import type { Finding, ProcessView, Report } from '../../reaper/report';
import { describeDue } from '../../reaper/wording';
import { shorten } from '../../text/clean';
import { count, formatBytes, formatDuration, formatListener } from '../../text/format';

// The report goes into a model's context.
const MAX_FINDINGS = 30;
const MAX_PROCESSES = 5;
const MAX_COMMAND = 200;

export function renderCheck({ findings, sessions, warnings }: Report): string {
  const describe = (finding: Finding): string => {
    const session = sessions.find(({ key }) => key === finding.session);
    const verdict =
      finding.verdict === 'reap'
        ? 'the next sweep ends it'
        : finding.dueAt
          ? `due: a sweep ends it ${describeDue(finding.dueAt)} or later`
          : 'left for review';
    return [
      `[${finding.id}] ${finding.name}: ${finding.kind}, ${finding.killable ? verdict : 'cannot be killed'}`,
      ...(session ? [`Session: ${[session.label, session.state, session.workspace].filter(Boolean).join(', ')}`] : []),
      ...finding.reasons.map((reason) => `Evidence: ${reason}`),
      ...finding.processes.slice(0, MAX_PROCESSES).map(describeProcess),
      ...rest(finding.processes.length - MAX_PROCESSES, 'below it'),
    ].join('\n  ');
  };
  const lines = [
    findings.length === 0 ? 'No orphans.' : `${count(findings.length, 'finding')}, each after its [id]:`,
    ...findings.slice(0, MAX_FINDINGS).map(describe),
    ...rest(findings.length - MAX_FINDINGS, 'that the editor or "orphan-reaper scan" lists'),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return lines.join('\n');
}

function describeProcess({ pid, ageMs, rssBytes, listens = [], command }: ProcessView): string {
  const facts = [
    `PID ${pid}`,
    ...(ageMs === undefined ? [] : [formatDuration(ageMs)]),
    ...(rssBytes === undefined ? [] : [formatBytes(rssBytes)]),
    ...listens.slice(0, MAX_PROCESSES).map(formatListener),
  ];
  return `${facts.join(', ')}: ${shorten(command, MAX_COMMAND)}`;
}

const rest = (n: number, what: string): string[] => (n > 0 ? [`… and ${n} more ${what}`] : []);
