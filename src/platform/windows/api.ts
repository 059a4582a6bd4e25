import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import type { Delivery, Identity } from '../types';
import { fileTimeToStart } from './file-time';
import { systemFile } from './system-file';

/** 0 is no handle. */
export type Handle = number;
export type SystemCalls = ReturnType<typeof loadApi>;

/**
 * Binds the system calls. Throws where the addon cannot load: it is unsigned, so Smart App Control and WDAC block it.
 * A BOOL comes back as 0 on failure, an NTSTATUS as a negative number.
 */
export function loadApi() {
  if (process.arch === 'ia32') throw new Error('32-bit Node is not supported');
  const load = createRequire(import.meta.url);
  const koffi = load('koffi') as typeof Koffi;
  const library = (name: string) => {
    const loaded = koffi.load(name);
    return (prototype: string) => loaded.func(prototype) as (...args: (number | bigint | Buffer | null)[]) => number;
  };
  const ntdll = library('ntdll.dll');
  const kernel = library('kernel32.dll');
  const security = library('advapi32.dll');
  const user = library('user32.dll');
  // iphlpapi is no KnownDLL, so a bare name would be looked for beside the executable first.
  const network = library(systemFile('iphlpapi.dll'));

  return {
    addonPath: load.resolve('koffi'),
    querySystem: ntdll('int32 NtQuerySystemInformation(int32, void *, uint32, void *)'),
    queryProcess: ntdll('int32 NtQueryInformationProcess(intptr, int32, void *, uint32, void *)'),
    lastError: kernel('uint32 GetLastError()'),
    openProcess: kernel('intptr OpenProcess(uint32, int32, uint32)'),
    closeHandle: kernel('int32 CloseHandle(intptr)'),
    getProcessTimes: kernel('int32 GetProcessTimes(intptr, void *, void *, void *, void *)'),
    getImagePath: kernel('int32 QueryFullProcessImageNameW(intptr, uint32, void *, void *)'),
    readMemory: kernel('int32 ReadProcessMemory(intptr, uint64, void *, size_t, void *)'),
    getExitCode: kernel('int32 GetExitCodeProcess(intptr, void *)'),
    terminate: kernel('int32 TerminateProcess(intptr, uint32)'),
    wait: kernel('uint32 WaitForSingleObject(intptr, uint32)'),
    openToken: security('int32 OpenProcessToken(intptr, uint32, void *)'),
    queryToken: security('int32 GetTokenInformation(intptr, int32, void *, uint32, void *)'),
    getTcpTable: network('uint32 GetExtendedTcpTable(void *, void *, int32, uint32, int32, uint32)'),
    findWindow: user('intptr FindWindowExW(intptr, intptr, void *, void *)'),
    isWindowVisible: user('int32 IsWindowVisible(intptr)'),
    getWindowClass: user('int32 GetClassNameW(intptr, void *, int32)'),
    getWindowOwner: user('uint32 GetWindowThreadProcessId(intptr, void *)'),
    /** Where a buffer lies in memory: system structures point into themselves. */
    addressOf: (buffer: Buffer): bigint => koffi.address(buffer),
  };
}

export const ACCESS = {
  query: 0x1000,
  /** Endpoint security watches for this right, so it is asked for only where nothing else will do. */
  readMemory: 0x1000 | 0x400 | 0x10,
  terminate: 0x1000 | 0x100000 | 0x1,
};

const ERROR_INVALID_PARAMETER = 87;

export type Opened<T> = { value: T } | { failure: Exclude<Delivery, 'sent'> };

/** Calls `use` with a handle that is proved to be this very process. While it is open, the PID cannot be reused. */
export function withProcess<T>(
  api: SystemCalls,
  identity: Identity,
  access: number,
  use: (handle: Handle) => T,
): Opened<T> {
  const handle = api.openProcess(access, 0, identity.pid);
  if (handle === 0) return { failure: api.lastError() === ERROR_INVALID_PARAMETER ? 'gone' : 'denied' };
  try {
    const [created, unused] = [Buffer.alloc(8), Buffer.alloc(8)];
    if (!api.getProcessTimes(handle, created, unused, unused, unused)) return { failure: 'denied' };
    if (fileTimeToStart(created.readBigUInt64LE()) !== identity.start) return { failure: 'changed' };
    return { value: use(handle) };
  } finally {
    api.closeHandle(handle);
  }
}

export const valueOf = <T>(opened: Opened<T>): T | undefined => ('value' in opened ? opened.value : undefined);
