import fs from 'node:fs';
import { codeOf } from '../text/errors';

export const MAX_INPUT_BYTES = 16_000_000;
const CHUNK_BYTES = 65_536;

/** An event as the agent sends it. */
export type HookInput = Readonly<Record<string, unknown>> & { readonly session_id: string };

/** Reads the descriptor itself, since setting up `process.stdin` takes longer than all else that an idle hook does. */
export function readInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_INPUT_BYTES;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      const length = fs.readSync(0, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, length));
      total += length;
    } catch (error) {
      if (codeOf(error) === 'EOF') return Buffer.concat(chunks);
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  throw new Error(`The input is larger than the limit of ${MAX_INPUT_BYTES / 1e6} MB`);
}

export function parseInput(bytes: Buffer): HookInput {
  let input: Partial<HookInput> | null;
  try {
    input = JSON.parse(new TextDecoder().decode(bytes)) as typeof input;
  } catch {
    // The parser's own message quotes the input, which is conversation text.
    throw new Error('The input is not JSON');
  }
  const id: unknown = input?.session_id;
  if (typeof id !== 'string' || !/^[\w.:-]{1,200}$/.test(id)) throw new Error('The input has no valid session_id');
  return input as HookInput;
}
