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
    environmentFlag: '-E',
    decode: decodeVis,
    cleanCommand: withoutLeakedEnvironment,
    serviceVariables: [SERVICE_VARIABLE],
    findServices: () => findLaunchdJobs(launchctl),
    serviceSource: 'through launchctl',
  });
