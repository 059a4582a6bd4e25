// The words without which the guard has nothing to do. The hooks' shell looks for them, and only then starts Node.

/** As shell patterns. "skill" is a common word among agents, and no way to end a process that is imitated. */
export const KILL_SIGNS = ['[!s][Kk]ill', 'KILL', 'fuser', '[Ss]top-[Pp]rocess', 'spps'];

export const PORT_SIGNS = [
  'EADDRINUSE',
  'ddress already in use',
  'ddress in use',
  'is already in use',
  'is in use',
  'was already in use',
  'port is already allocated',
  'nly one usage of each socket',
  'already running on port',
  'AddrInUse',
];

export const PROFILE_SIGNS = [
  'SingletonLock',
  'ProcessSingleton',
  'rowser is already',
  'data directory is already in use',
  'profile appears to be in use',
];

export const mentionsKill = (command: string): boolean =>
  new RegExp(KILL_SIGNS.join('|').replace('[!', '[^')).test(` ${command}`);
