import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';

const kernel = createRequire(process.env.TEST_BACK_END)('koffi').load('kernel32.dll');
const createThread = kernel.func('intptr CreateThread(void *, size_t, void *, void *, uint32, _Out_ uint32 *)');
const wait = kernel.func('uint32 WaitForSingleObject(intptr, uint32)');
const close = kernel.func('int32 CloseHandle(intptr)');

/**
 * Starts an idle cmd.exe that has the given, free PID. Wine hands out free numbers in a circle, to threads and processes
 * alike, so cheap threads go round it once to learn the number that comes before, and again to stop there.
 */
export async function takePid(pid) {
  let [previous, before] = [];
  for (let turn = 0; turn < 20_000; turn++) {
    // A dead child's number is free only once the event loop has closed our handle to it.
    await nextTurn();
    const id = useNumber();
    if (id === pid) before = previous;
    previous = id;
    if (id !== before) continue;
    const child = spawn(process.env.ComSpec, ['/d', '/k'], { stdio: ['pipe', 'ignore', 'ignore'] });
    if (child.pid === pid) return child;
    child.kill();
    await once(child, 'exit');
    before = undefined;
  }
  throw new Error(`PID ${pid} was not reused`);
}

function useNumber() {
  const id = [0];
  const thread = createThread(null, 0, kernel.symbol('GetTickCount'), null, 0, id);
  wait(thread, 10_000);
  close(thread);
  return id[0];
}
