// Reads what a process keeps in its own memory: RTL_USER_PROCESS_PARAMETERS, found through the PEB.
import type { Identity } from '../types';
import type { Handle, SystemCalls } from './api';
import { ACCESS, valueOf, withProcess } from './api';
import { parseEnvironment } from './parse-structures';

const PROCESS_BASIC_INFORMATION = 0;
const PROCESS_WOW64_INFORMATION = 26;
const PARAMETERS = {
  stdin: 0x20,
  stdout: 0x28,
  cwd: 0x38,
  commandLine: 0x70,
  environment: 0x80,
  environmentSize: 0x3f0,
  size: 0x3f8,
};
const MAX_READ_BYTES = 16 * 1024 * 1024;
/** A process that changes its environment moves the block, which fails a read in progress. */
const ATTEMPTS = 3;

export interface Origin {
  cwd?: string;
  env: Record<string, string>;
}

export const readPebCommandLine = (api: SystemCalls, identity: Identity): string | undefined =>
  withParameters(api, identity, (handle, parameters) => readString(api, handle, parameters, PARAMETERS.commandLine));

/** The values, in that process, of the handles for its input and output. */
export const readStandardHandles = (api: SystemCalls, identity: Identity): number[] | undefined =>
  withParameters(api, identity, (_, parameters) =>
    [PARAMETERS.stdin, PARAMETERS.stdout].map((at) => parameters.readInt32LE(at)),
  );

export const readOrigin = (api: SystemCalls, identity: Identity, variables: ReadonlySet<string>): Origin | undefined =>
  withParameters(api, identity, (handle, parameters) => {
    const size = Number(parameters.readBigUInt64LE(PARAMETERS.environmentSize));
    const env = parseEnvironment(
      read(api, handle, parameters.readBigUInt64LE(PARAMETERS.environment), size),
      variables,
    );
    return { env, cwd: folderIn(api, handle, parameters) };
  });

export const readFolder = (api: SystemCalls, identity: Identity): string | undefined =>
  withParameters(api, identity, (handle, parameters) => folderIn(api, handle, parameters));

/** A 32-bit program leaves its 64-bit parameters as they were at its start: right for markers, wrong for the folder. */
const folderIn = (api: SystemCalls, handle: Handle, parameters: Buffer): string | undefined =>
  is32Bit(api, handle) ? undefined : readString(api, handle, parameters, PARAMETERS.cwd).replace(/(?<!:)\\$/, '');

function withParameters<T>(api: SystemCalls, identity: Identity, use: (handle: Handle, parameters: Buffer) => T) {
  return valueOf(
    withProcess(api, identity, ACCESS.readMemory, (handle) => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        try {
          return use(handle, readParameters(api, handle));
        } catch {
          continue;
        }
      }
      return undefined;
    }),
  );
}

function readParameters(api: SystemCalls, handle: Handle): Buffer {
  const basic = Buffer.alloc(48);
  if (api.queryProcess(handle, PROCESS_BASIC_INFORMATION, basic, basic.length, null) < 0) throw new Error('No PEB');
  const address = read(api, handle, basic.readBigUInt64LE(8) + 0x20n, 8).readBigUInt64LE();
  return read(api, handle, address, PARAMETERS.size);
}

function is32Bit(api: SystemCalls, handle: Handle): boolean {
  const peb = Buffer.alloc(8);
  return api.queryProcess(handle, PROCESS_WOW64_INFORMATION, peb, peb.length, null) < 0 || peb.readBigUInt64LE() !== 0n;
}

const readString = (api: SystemCalls, handle: Handle, parameters: Buffer, at: number): string =>
  read(api, handle, parameters.readBigUInt64LE(at + 8), parameters.readUInt16LE(at)).toString('utf16le');

function read(api: SystemCalls, handle: Handle, address: bigint, size: number): Buffer {
  if (size > MAX_READ_BYTES) throw new RangeError('Implausible size');
  const bytes = Buffer.alloc(size);
  if (size > 0 && !api.readMemory(handle, address, bytes, size, null)) throw new Error('Unreadable memory');
  return bytes;
}
