// The read-only documents that commands open.
import { buildOverview, type Explanation, type JobEntry, type Sweep } from '../../api/presenting';
import { count } from '../../text/format';
import { detailsOf, processDetails, processLine, sessionDetails } from '../ui/details';
import { bullets, dotted, lines, memoryOf, tally } from '../ui/words';

const RULE = `\n\n${'─'.repeat(40)}\n`;

/** It says so where there is no port, folder or child, since that is an answer too. */
export function explanationText(explanation: Explanation): string {
  const { process, ancestors, children, session } = explanation;
  const parents = ancestors.map(({ pid, command }) => `PID ${pid}: ${command}`);
  const below = dotted(`${count(children.length, 'process', 'processes')} below it`, memoryOf(children));
  return lines(
    processDetails({ ...explanation, label: process.name }),
    !process.listens?.length && 'Ports: none found',
    process.cwd === undefined && 'Folder: unknown',
    '',
    ...(children.length > 0
      ? [`Children: ${below}`, ...bullets(children.map((child) => processLine(child)))]
      : ['Children: none']),
    ...(parents.length > 0 ? ['', 'Parents, nearest first:', ...bullets(parents)] : []),
    ...(session ? ['', `Its session: ${sessionDetails(session)}`] : []),
  );
}

export function previewText({ reaped, review, warnings }: Sweep): string {
  const { listed, totals } = buildOverview({ findings: [...reaped, ...review] });
  const { now, later, kept } = totals;
  const named = (test: (job: JobEntry) => boolean) => bullets(tally(listed.filter(test).map(({ label }) => label)));
  const summary = lines(
    now.jobs > 0 ? `A sweep now would end ${count(now.jobs, 'zombie')}:` : 'A sweep now would end nothing.',
    ...named(({ standing, dueAt }) => standing === 'zombie' && dueAt === undefined),
    later.jobs > 0 && `\nA later sweep ends ${count(later.jobs, 'zombie')} whose time is not up yet:`,
    ...named(({ dueAt }) => dueAt !== undefined),
    totals.review.jobs > 0 && `\nIt would leave ${totals.review.jobs} to review:`,
    ...named(({ standing }) => standing === 'review'),
    kept.jobs > 0 && `\nIt would leave ${kept.jobs} that you keep:`,
    ...named(({ standing }) => standing === 'kept'),
    ...warnings.map((warning) => `\nWarning: ${warning}`),
  );
  return [summary, ...listed.map((job) => detailsOf(job))].join(RULE);
}
