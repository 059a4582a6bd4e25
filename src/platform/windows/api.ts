import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import { systemFile } from './system-file';

/** 0 is no handle. */
export type Handle = number;
export type Api = ReturnType<typeof loadApi>;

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
