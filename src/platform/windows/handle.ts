import type { Delivery, Identity } from '../types';
import type { Api, Handle } from './api';
import { fileTimeToStart } from './file-time';

export const ACCESS = {
  query: 0x1000,
  /** Endpoint security watches for this right, so it is asked for only where nothing else will do. */
  readMemory: 0x1000 | 0x400 | 0x10,
  terminate: 0x1000 | 0x100000 | 0x1,
};

const ERROR_INVALID_PARAMETER = 87;

export type Opened<T> = { value: T } | { failure: Exclude<Delivery, 'sent'> };

/** Calls `use` with a handle that is proved to be this very process. While it is open, the PID cannot be reused. */
export function withProcess<T>(api: Api, identity: Identity, access: number, use: (handle: Handle) => T): Opened<T> {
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
