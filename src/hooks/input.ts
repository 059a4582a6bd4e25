import fs from 'node:fs';
import type { AgentHooks, HookEvent } from '../agents/hook-types';
import { pause } from '../files/pause';
import { codeOf } from '../text/errors';
import { parseFields, type Fields } from '../text/fields';

export const MAX_INPUT_BYTES = 16_000_000;
const CHUNK_BYTES = 65_536;

/** An event, with the fields that the agent sent. */
export type HookInput = HookEvent & {
  sessionId: string;
  fields: Fields;
  /** The agent whose settings hold the entry that was run. */
  entryOf: string;
};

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
      pause(1);
    }
  }
  throw new Error(`The input is larger than the limit of ${MAX_INPUT_BYTES / 1e6} MB`);
}

export function parseInput(bytes: Buffer): Fields {
  // The parser's own message would quote the input, which is conversation text.
  const fields = parseFields(new TextDecoder().decode(bytes));
  if (!fields) throw new Error('The input is not JSON');
  return fields;
}

export function readEvent(fields: Fields, hooks: AgentHooks, entryOf: string): HookInput {
  const { sessionId = '', ...event } = hooks.readEvent(fields);
  if (!/^[\w.:-]{1,200}$/.test(sessionId)) throw new Error('The input has no valid session id');
  return { ...event, sessionId, fields, entryOf };
}
