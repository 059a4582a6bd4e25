import { createUnixPlatform } from '../portable/unix';
import type { Platform } from '../types';
import { findLaunchdJobs, SERVICE_VARIABLE } from './launchd';
import { decodeVis, withoutLeakedEnvironment } from './parse-command';

const SYSTEM_PROGRAMS = { ps: '/bin/ps', lsof: '/usr/sbin/lsof', launchctl: '/bin/launchctl' };

export const createDarwinPlatform = ({ ps, lsof, launchctl } = SYSTEM_PROGRAMS): Platform =>
  createUnixPlatform({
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
  });
