// The file behind a command shell's standard output, which is how an agent's background task is told from the others.
import { runHelper } from '../helper';
import type { ProcessInfo } from '../types';
import type { Api } from './api';
import { ACCESS, valueOf, withProcess } from './handle';
import { keyOf } from './identities';
import { readStdoutHandle } from './peb';

const COMMAND_SHELL = /\\(?:bash|sh|zsh|pwsh|powershell)\.exe .*?-(?:l?c|Command) /is;
const TIMEOUT_MS = 3000;
const MAX_REMEMBERED = 1000;

/**
 * Asking about a pipe that another process is blocked on can block for good, so the question is put from a child that
 * can be ended. It reads [[pid, handle]] and prints a path, or null for anything but a file on disk, for each.
 */
const PROBE = `
  const kernel = require(process.argv[1]).load('kernel32.dll');
  const open = kernel.func('intptr OpenProcess(uint32, int32, uint32)');
  const duplicate = kernel.func('int32 DuplicateHandle(intptr, intptr, intptr, _Out_ intptr *, uint32, int32, uint32)');
  const typeOf = kernel.func('uint32 GetFileType(intptr)');
  const pathOf = kernel.func('uint32 GetFinalPathNameByHandleW(intptr, void *, uint32, uint32)');
  const [PROCESS_DUP_HANDLE, SELF, SAME_ACCESS, DISK] = [0x40, -1, 2, 1];
  console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0, 'utf8')).map(([pid, handle]) => {
    const [copy, name] = [[0], Buffer.alloc(65536)];
    if (!duplicate(open(PROCESS_DUP_HANDLE, 0, pid), handle, SELF, copy, 0, 0, SAME_ACCESS)) return null;
    const length = typeOf(copy[0]) === DISK ? pathOf(copy[0], name, name.length / 2, 0) : 0;
    return length > 0 ? name.toString('utf16le', 0, 2 * length) : null;
  })));`;

/** Each shell is asked about once. A failure leaves the file unknown, as it is for every other process. */
export function createOutputFileReader(api: Api): (processes: readonly ProcessInfo[]) => Promise<void> {
  const paths = new Map<string, string | undefined>();
  return async (processes) => {
    const shells = processes.filter(({ executable = '', command }) => COMMAND_SHELL.test(`${executable} ${command}`));
    if (paths.size > MAX_REMEMBERED) paths.clear();
    const fresh = shells.filter((info) => !paths.has(keyOf(info)));
    const found = fresh.length > 0 ? await probe(api, fresh).catch(() => []) : [];
    for (const [index, info] of fresh.entries()) {
      // The child knew only the PID, so its answer counts only if the process has outlived the question.
      const isSame = valueOf(withProcess(api, info, ACCESS.query, () => true));
      paths.set(keyOf(info), isSame ? found[index]?.replace(/^\\\\\?\\(?=\w:)/, '') : undefined);
    }
    for (const info of shells) {
      const stdoutPath = paths.get(keyOf(info));
      if (stdoutPath) Object.assign(info, { stdout: 'file', stdoutPath });
    }
  };
}

async function probe(api: Api, shells: readonly ProcessInfo[]): Promise<(string | null)[]> {
  const input = JSON.stringify(shells.map((info) => [info.pid, readStdoutHandle(api, info) ?? 0]));
  const options = { input, timeoutMs: TIMEOUT_MS, env: { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' } };
  const { stdout } = await runHelper(process.execPath, ['-e', PROBE, api.addonPath], options);
  return JSON.parse(stdout) as (string | null)[];
}
