export { noteExtension } from './extension-presence';
export { installSchedule, removeExtensionSchedule, repairSchedule, uninstallSchedule } from './install';
export type { LastRun } from './last-run';
export { selfInstallSchedule, takeScheduleNotice } from './self-install';
export { diagnoseSchedule, scheduleStatus } from './status';
export type { ScheduleContext, ScheduleSource } from './types';
export { watchSchedule } from './watch';
export { describeSchedule, type ScheduleStatus } from './wording';
