export { noteExtension } from './extension-presence';
export { installSchedule, removeExtensionSchedule, uninstallSchedule } from './install';
export { describeLastRun, readLastRun, type LastRun } from './last-run';
export { selfInstallSchedule, takeScheduleNotice } from './self-install';
export { describeSchedule, diagnoseSchedule, scheduleStatus, type ScheduleStatus } from './status';
export type { ScheduleContext, ScheduleSource } from './types';
