import type { Identity } from '../types';
import type { Handle, SystemCalls } from './api';
import { ACCESS, valueOf, withProcess } from './api';
import { parseTokenUser, parseUnicodeString } from './parse-structures';
import { readPebCommandLine } from './peb';

/** What never changes in a process's life. */
export interface Details {
  user?: string;
  command: string;
  executable?: string;
}

const CURRENT_PROCESS = -1;
const TOKEN_QUERY = 8;
const TOKEN_USER = 1;
const PROCESS_COMMAND_LINE_INFORMATION = 60;

/** Holds the longest command line or path, 32,767 characters, and its header. */
const scratch = Buffer.alloc(66_000);

export function readOwnUser(api: SystemCalls): string {
  const user = readUser(api, CURRENT_PROCESS);
  if (user === undefined) throw new Error("Could not read this process's own user");
  return user;
}

/** Of another user's process, only the owner is read. */
export function readDetails(api: SystemCalls, identity: Identity, ownUser: string): Details {
  const opened = withProcess(api, identity, ACCESS.query, (handle): Details => {
    const user = readUser(api, handle);
    if (user !== ownUser) return { user, command: '' };
    return { user, command: readCommandLine(api, handle, identity) ?? '', executable: readImagePath(api, handle) };
  });
  return valueOf(opened) ?? { command: '' };
}

/** The query needs no access to memory, but Wine lacks it. */
export function readCommandLine(api: SystemCalls, handle: Handle, identity: Identity): string | undefined {
  const status = api.queryProcess(handle, PROCESS_COMMAND_LINE_INFORMATION, scratch, scratch.length, null);
  return status < 0 ? readPebCommandLine(api, identity) : parseUnicodeString(scratch, 0, api.addressOf(scratch));
}

function readUser(api: SystemCalls, handle: Handle): string | undefined {
  const out = Buffer.alloc(8);
  if (!api.openToken(handle, TOKEN_QUERY, out)) return undefined;
  const token = Number(out.readBigInt64LE());
  const succeeded = api.queryToken(token, TOKEN_USER, scratch, scratch.length, out);
  api.closeHandle(token);
  return succeeded ? parseTokenUser(scratch, api.addressOf(scratch)) : undefined;
}

function readImagePath(api: SystemCalls, handle: Handle): string | undefined {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(0x7fff);
  if (!api.getImagePath(handle, 0, scratch, length)) return undefined;
  return scratch.toString('utf16le', 0, 2 * length.readUInt32LE());
}
