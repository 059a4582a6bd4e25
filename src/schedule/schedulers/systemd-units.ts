import { INTERVAL_MINUTES, TIME_LIMIT_MINUTES, type Job } from '../types';

/** The launcher is an argument, because systemd refuses quotes and backslashes in an executable's path. */
export const serviceUnit = (job: Job): string => `[Unit]
Description=End what AI coding sessions have abandoned

[Service]
Type=oneshot
ExecStart=/bin/sh ${quote(job.launcher.sh)} schedule run ${quote(job.file)}
TimeoutStartSec=${TIME_LIMIT_MINUTES}min
`;

/** Persistent, which catches up a missed start, works only with OnCalendar. */
export const timerUnit = (): string => `[Unit]
Description=Orphan Reaper's sweep, every ${INTERVAL_MINUTES} minutes

[Timer]
OnCalendar=*:0/${INTERVAL_MINUTES}
Persistent=true

[Install]
WantedBy=timers.target
`;

/** Specifiers (%) and variables ($) are expanded even between quotes: systemd.service(5). */
const quote = (word: string): string => `"${word.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
