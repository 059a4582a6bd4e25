// The rows that are about the reaper itself.
import type { LastRun } from '../../schedule/index';
import { count } from '../../text/format';
import { atMost, bullets, dotted, formatAge, lines } from '../ui/words';
import type { Action, Icon, Node } from './node';

export interface ScheduleView {
  lastRun?: LastRun;
}

const ERROR: Icon = { codicon: 'error', color: 'list.errorForeground' };

function leaf(id: string, label: string, description: string, icon: Icon, actions: Action[], details: string): Node {
  return { id, label, description, icon, actions, children: [], subject: () => ({ label, details }) };
}

export function warningsNode(warnings: readonly string[]): Node {
  const icon = { codicon: 'warning', color: 'list.warningForeground' };
  const details = lines(...bullets(atMost(warnings, 10)));
  return leaf('warnings', count(warnings.length, 'warning'), warnings[0] ?? '', icon, ['copyDetails'], details);
}

export function scheduleNode(schedule: ScheduleView, now: number): Node {
  const icon = schedule.lastRun?.outcome === 'failed' ? ERROR : { codicon: 'calendar' };
  const description = describeLastRun(schedule, now);
  const details = lines(
    'Sweeps every 15 minutes, also while the editor is closed',
    description,
    schedule.lastRun?.error,
  );
  return leaf('schedule', 'Scheduled sweep', description, icon, ['showSchedule', 'uninstallSchedule'], details);
}

function describeLastRun({ lastRun }: ScheduleView, now: number): string {
  if (!lastRun) return 'has not run yet';
  const outcome = lastRun.outcome === 'swept' ? `ended ${lastRun.ended || 'nothing'}` : lastRun.outcome;
  return dotted(`ran ${formatAge(now - Date.parse(lastRun.at))} ago`, outcome);
}
