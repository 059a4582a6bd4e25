export { noteExtension } from './extension-presence';
export { installSchedule, removeExtensionSchedule, uninstallSchedule } from './install';
export { readLastRun, type LastRun } from './last-run';
export { selfInstallSchedule, takeScheduleNotice } from './self-install';
export { diagnoseSchedule, scheduleStatus } from './status';
export type { ScheduleContext, ScheduleSource } from './types';
export { describeSchedule, type ScheduleStatus } from './wording';
