import type { Delivery, Signal, Target } from '../types';
import type { Handle, SystemCalls } from './api';
import { ACCESS, withProcess } from './api';
import { readCommandLine } from './details';

const WAIT_OBJECT_0 = 0;
const STILL_ACTIVE = 259;
const EXIT_CODE = 1;

export const terminates = (signal: Signal): boolean => signal === 'SIGTERM' || signal === 'SIGKILL';

/** Checks and terminates on one handle, so no other process can take the PID in between. */
export function signalProcess(api: SystemCalls, target: Target, signal: Signal): Delivery {
  const opened = withProcess(api, target, ACCESS.terminate, (handle): Delivery => {
    if (hasExited(api, handle)) return 'gone';
    const refusal = checkCommand(api, handle, target);
    if (refusal === undefined && (!terminates(signal) || api.terminate(handle, EXIT_CODE))) return 'sent';
    // A process that is on its way out fails both the read and the call.
    return hasExited(api, handle) ? 'gone' : (refusal ?? 'denied');
  });
  return 'value' in opened ? opened.value : opened.failure;
}

function checkCommand(api: SystemCalls, handle: Handle, target: Target): Delivery | undefined {
  if (target.command === undefined) return undefined;
  const command = readCommandLine(api, handle, target);
  if (command === undefined) return 'denied';
  return command === target.command ? undefined : 'changed';
}

/** A dead process can still be opened while anyone holds a handle to it. Its exit code is set before it is signalled. */
function hasExited(api: SystemCalls, handle: Handle): boolean {
  const code = Buffer.alloc(4);
  if (api.getExitCode(handle, code) && code.readUInt32LE() !== STILL_ACTIVE) return true;
  return api.wait(handle, 0) === WAIT_OBJECT_0;
}
