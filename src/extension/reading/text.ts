// The read-only documents that commands open.
import type { Explanation, Sweep } from '../../reaper/report';
import { byStanding } from '../../reaper/totals';
import { count } from '../../text/format';
import { describeVerdict, findingDetails, processLine, sessionDetails, treeDetails } from '../ui/details';
import { bullets, dotted, lines, memoryOf, tally } from '../ui/words';

const RULE = `\n\n${'─'.repeat(40)}\n`;

/** It says so where there is no port, folder or child, since that is an answer too. */
export function explanationText(explanation: Explanation): string {
  const { process, reasons, ancestors, children, session } = explanation;
  const parents = ancestors.map(({ pid, command }) => `PID ${pid}: ${command}`);
  const below = dotted(`${count(children.length, 'process', 'processes')} below it`, memoryOf(children));
  return lines(
    treeDetails(process.name, describeVerdict(explanation), reasons, [process]),
    !process.listens?.length && 'Ports: none found',
    process.cwd === undefined && 'Folder: unknown',
    '',
    ...(children.length > 0 ? [`Children: ${below}`, ...bullets(children.map(processLine))] : ['Children: none']),
    ...(parents.length > 0 ? ['', 'Parents, nearest first:', ...bullets(parents)] : []),
    ...(session ? ['', `Its session: ${sessionDetails(session)}`] : []),
  );
}

export function previewText({ reaped, review, warnings }: Sweep): string {
  const { due, review: others } = byStanding(review);
  const overview = lines(
    reaped.length > 0 ? `A sweep now would end ${count(reaped.length, 'orphan')}:` : 'A sweep now would end nothing.',
    ...bullets(tally(reaped.map(({ name }) => name))),
    due.length > 0 && `\nA later sweep ends ${count(due.length, 'orphan')} whose time is not up yet:`,
    ...bullets(tally(due.map(({ name }) => name))),
    others.length > 0 && `\nIt would leave ${others.length} for your review:`,
    ...bullets(tally(others.map(({ name }) => name))),
    ...warnings.map((warning) => `\nWarning: ${warning}`),
  );
  return [overview, ...[...reaped, ...review].map(findingDetails)].join(RULE);
}
