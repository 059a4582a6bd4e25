import type { Platform } from '../types';
import type { Dialect } from './dialect';
import { createUnixPlatform } from './unix';

const PORTABLE: Dialect = {
  // The judge's Linux rules are those of any Unix with an init.
  platform: 'linux',
  ps: 'ps',
  lsof: 'lsof',
  // To procps, -e means every process.
  environmentFlag: process.platform === 'linux' ? 'e' : '-e',
  decode: (text) => text,
  cleanCommand: (command) => command,
  serviceVariables: ['SYSTEMD_EXEC_PID'],
  findServices: () =>
    Promise.resolve((info, env) => (env.SYSTEMD_EXEC_PID === String(info.pid) ? 'systemd' : undefined)),
  serviceSource: "systemd's are known by their environment; other service managers are not asked",
};

/** For the BSDs, and for Linux where this process cannot read /proc. */
export const createPortablePlatform = (): Platform => createUnixPlatform(PORTABLE);
