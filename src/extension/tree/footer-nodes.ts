// The rows that are about the reaper itself.
import { formatMoment } from '../../api/presenting';
import type { ScheduleStatus } from '../../schedule/index';
import { count } from '../../text/format';
import { plainSubject } from '../ui/subject';
import { atMost, bullets, dotted, lines } from '../ui/words';
import type { Action, Icon, Node } from './node';

export type ScheduleView = Partial<Pick<ScheduleStatus, 'installed' | 'isUnknown' | 'problems' | 'lastRun'>>;

const ERROR: Icon = { codicon: 'error', color: 'list.errorForeground' };
const WARNING: Icon = { codicon: 'warning', color: 'list.warningForeground' };

function leaf(id: string, label: string, description: string, icon: Icon, actions: Action[], details: string): Node {
  return { id, label, description, icon, actions, children: [], subject: () => plainSubject(label, details) };
}

export function warningsNode(warnings: readonly string[]): Node {
  const details = lines(...bullets(atMost(warnings, 10)));
  return leaf('warnings', count(warnings.length, 'warning'), warnings[0] ?? '', WARNING, ['copyDetails'], details);
}

export function scheduleNode(schedule: ScheduleView): Node {
  const { installed, isUnknown, problems = [], lastRun } = schedule;
  const doubt = isUnknown ? 'state unknown' : installed === false && 'not running';
  const usual = lastRun?.outcome === 'failed' ? ERROR : { codicon: 'calendar' };
  const icon = doubt || (problems.length > 0 && usual !== ERROR) ? WARNING : usual;
  const description = doubt || describeLastRun(schedule);
  const details = lines(
    !doubt && 'Sweeps every 15 minutes, also while the editor is closed',
    description,
    lastRun?.error,
    ...bullets(problems),
  );
  return leaf('schedule', 'Scheduled sweep', description, icon, ['showSchedule', 'uninstallSchedule'], details);
}

function describeLastRun({ lastRun }: ScheduleView): string {
  if (!lastRun) return 'has not run yet';
  const outcome = lastRun.outcome === 'swept' ? `ended ${lastRun.ended || 'nothing'}` : lastRun.outcome;
  return dotted(`ran at ${formatMoment(lastRun.at)}`, outcome);
}
