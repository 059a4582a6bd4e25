// A question about a pipe can wait for as long as another process is blocked on that pipe. So the questions are put by a
// short-lived child, each on a thread of its own, and the child leaves without the answers that do not come.
import { runHelper } from '../helper';
import type { SystemCalls } from './api';

/** What a handle leads to. Empty where that could not be told. */
export interface HandleFacts {
  /** Of a file on disk. */
  path?: string;
  /** The PID of the process that made the pipe. */
  creator?: number;
  isBroken?: boolean;
}

/** Only for a child that hangs as it starts. */
const TIMEOUT_MS = 10_000;
/** The child leaves once no answer has come for this long. */
const PATIENCE_MS = 400;
/** The most that libuv and koffi allow. */
const MAX_THREADS = 1024;

/** Reads [[pid, handle]] and prints a `HandleFacts` for each. Peeking takes nothing out of a pipe. */
const PROBE = `
  const [koffi, fs, { promisify }] = [process.argv[1], 'fs', 'util'].map(require);
  koffi.config({ max_async_calls: 4096 });
  const [kernel, ntdll] = ['kernel32.dll', 'ntdll.dll'].map((name) => koffi.load(name));
  const open = kernel.func('intptr OpenProcess(uint32, int32, uint32)');
  const duplicate = kernel.func('int32 DuplicateHandle(intptr, intptr, intptr, _Out_ intptr *, uint32, int32, uint32)');
  const [typeOf, pathOf, serverOf, control, query] = [
    kernel.func('uint32 GetFileType(intptr)'),
    kernel.func('uint32 GetFinalPathNameByHandleW(intptr, void *, uint32, uint32)'),
    kernel.func('int32 GetNamedPipeServerProcessId(intptr, void *)'),
    ntdll.func('uint32 NtFsControlFile(intptr, intptr, void *, void *, void *, uint32, void *, uint32, void *, uint32)'),
    ntdll.func('uint32 NtQueryInformationFile(intptr, void *, void *, uint32, int32)'),
  ].map((call) => promisify(call.async));
  const [PROCESS_DUP_HANDLE, SELF, SAME_ACCESS, DISK, PIPE] = [0x40, -1, 2, 1, 3];
  const [PIPE_LOCAL_INFORMATION, STATE_AT, CLOSING, FSCTL_PIPE_PEEK, PIPE_BROKEN] = [24, 32, 4, 0x11400c, 0xc000014b];

  async function ask([pid, handle], facts) {
    const [copy, status, out] = [[0], Buffer.alloc(16), Buffer.alloc(8192)];
    if (!duplicate(open(PROCESS_DUP_HANDLE, 0, pid), handle, SELF, copy, 0, 0, SAME_ACCESS)) return;
    const type = await typeOf(copy[0]);
    const length = type === DISK ? await pathOf(copy[0], out, out.length / 2, 0) : 0;
    if (length > 0) facts.path = out.toString('utf16le', 0, 2 * length);
    if (type !== PIPE) return;
    if (await serverOf(copy[0], out)) facts.creator = out.readUInt32LE();
    facts.isBroken = (await query(copy[0], status, out, 40, PIPE_LOCAL_INFORMATION)) === 0
      ? out.readUInt32LE(STATE_AT) === CLOSING
      : (await control(copy[0], 0, null, null, status, FSCTL_PIPE_PEEK, null, 0, out, 16)) === PIPE_BROKEN;
  }

  const handles = JSON.parse(fs.readFileSync(0, 'utf8'));
  const answers = handles.map(() => ({}));
  // An ordinary exit would wait for the blocked threads.
  const leave = () => process.stdout.write(JSON.stringify(answers), () => process.kill(process.pid));
  const asked = handles.map((handle, index) => ask(handle, answers[index]).finally(() => patience.refresh()));
  const patience = setTimeout(leave, ${PATIENCE_MS});
  Promise.allSettled(asked).then(() => (clearTimeout(patience), leave()));`;

/** In the order of `handles`, which are PIDs with a handle's value in that process. Never rejects. */
export async function probeHandles(api: SystemCalls, handles: readonly [number, number][]): Promise<HandleFacts[]> {
  if (handles.length === 0) return [];
  const threads = String(Math.min(handles.length, MAX_THREADS));
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '', UV_THREADPOOL_SIZE: threads };
  const options = { input: JSON.stringify(handles), timeoutMs: TIMEOUT_MS, env };
  return runHelper(process.execPath, ['-e', PROBE, api.addonPath], options)
    .then(({ stdout }) => JSON.parse(stdout) as HandleFacts[])
    .catch(() => []);
}
