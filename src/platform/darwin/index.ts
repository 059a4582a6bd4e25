import type { Dialect } from '../portable/dialect';
import { createUnixPlatform } from '../portable/unix';
import type { Platform } from '../types';
import { findLaunchdJobs, SERVICE_VARIABLE } from './launchd';
import { readAvailableShare, readQuotas } from './limits';
import { decodeVis, withoutLeakedEnvironment } from './parse-command';

const SYSTEM_PROGRAMS = { ps: '/bin/ps', lsof: '/usr/sbin/lsof', launchctl: '/bin/launchctl' };

export function createDarwinPlatform({ ps, lsof, launchctl } = SYSTEM_PROGRAMS): Platform {
  const dialect: Dialect = {
    platform: 'darwin',
    ps,
    lsof,
    // Otherwise it stats every mount, and waits 15 s for each that has stalled. What we read comes from libproc (dmnt.c, dfile.c).
    lsofFlags: ['-b'],
    environmentFlag: '-E',
    decode: decodeVis,
    cleanCommand: withoutLeakedEnvironment,
    serviceVariables: [SERVICE_VARIABLE],
    findServices: () => findLaunchdJobs(launchctl),
    serviceSource: 'through launchctl',
  };
  return { ...createUnixPlatform(dialect), readQuotas: (pids) => readQuotas(dialect, pids), readAvailableShare };
}
