// The conversation itself, read for the moment from a transcript's two ends. None of it is kept.
import { readRows } from '../../files/json-lines';
import { asFields, asText, parseFields, type Fields } from '../../text/fields';
import type { Step, SubagentRecord } from '../subagent-types';
import { findRow, findTurnEnd, sizeOf } from './search';
import { timeOf } from './tally';

const FIRST_WINDOW_BYTES = 64 * 1024;
const MAX_WINDOW_BYTES = 16 * 1024 * 1024;
/** Far more than is ever shown of a step, so that a secret is still known by what surrounds it. */
const MAX_TEXT = 20_000;

export interface Conversation {
  /** Oldest first. */
  files: readonly string[];
  /** Other agents' rows go on after its own. */
  isShared?: boolean;
  stepsOf(row: Fields): Step[];
  /** The main agent's transcript. */
  mainFile(): string | undefined;
  endsTurn(row: Fields): boolean;
}

type Readers = Pick<SubagentRecord, 'readTask' | 'readLatestSteps' | 'findTurnEnd'>;

export function readersOf(conversation: Conversation): Readers {
  const { files, isShared } = conversation;
  const stepsOf = (row: Fields): Step[] =>
    conversation.stepsOf(row).map((step) => ({ ...step, at: timeOf(row), text: step.text.slice(0, MAX_TEXT) }));
  return {
    async readTask({ firstAt }) {
      if (!files[0] || firstAt === undefined) return undefined;
      const { found } = await findRow(files[0], { since: firstAt }, (row) => stepsOf(row)[0]);
      return found?.kind === 'prompt' ? found : undefined;
    },

    async readLatestSteps({ firstAt = Infinity, lastAt = 0 }, count) {
      let steps: Step[] = [];
      for (const file of files.toReversed()) {
        const end = isShared ? (await findRow(file, { since: lastAt + 1 }, () => true)).offset : sizeOf(file);
        // A later file can begin with a copy of an earlier one.
        const until = steps[0]?.at ?? Infinity;
        const tail = await readTail(file, { end, firstAt, count: count - steps.length }, (row) =>
          (timeOf(row) ?? 0) < until ? stepsOf(row) : [],
        );
        steps = [...tail.steps, ...steps];
        if (!tail.isWhole) return { steps, isWhole: false };
      }
      return { steps, isWhole: true };
    },

    async findTurnEnd(since) {
      const file = conversation.mainFile();
      return file === undefined ? undefined : findTurnEnd(file, since, (row) => conversation.endsTurn(row));
    },
  };
}

async function readTail(
  file: string,
  { end, firstAt, count }: { end: number; firstAt: number; count: number },
  stepsOf: (row: Fields) => Step[],
): Promise<{ steps: Step[]; isWhole: boolean }> {
  for (let window = FIRST_WINDOW_BYTES; ; window *= 4) {
    const start = Math.max(0, end - window);
    const seen = { steps: [] as Step[], isCut: false, hasStart: start === 0 };
    await readRows(file, { start, end }, (row) => {
      if ((timeOf(row) ?? firstAt) < firstAt) seen.hasStart = true;
      else seen.steps.push(...stepsOf(row));
      if (seen.steps.splice(0, Math.max(0, seen.steps.length - count)).length > 0) seen.isCut = true;
    });
    if (seen.isCut || seen.hasStart || window >= MAX_WINDOW_BYTES) {
      return { steps: seen.steps, isWhole: seen.hasStart && !seen.isCut };
    }
  }
}

/** A message's text, whether it is a string or a list of parts. A part without text, such as an image, is named. */
export const textOf = (content: unknown): string =>
  Array.isArray(content)
    ? content.map((part) => asText(asFields(part).text) ?? `(${asText(asFields(part).type) ?? 'data'})`).join('\n')
    : (asText(content) ?? '');

/** None for empty text. */
export const saying = (kind: Step['kind'], text: string): Step[] => (text.trim() ? [{ kind, text }] : []);

/** A shell's command as it is, and any other input as a line for each argument. */
export function callStep(tool: unknown, input: unknown): Step {
  const fields = typeof input === 'string' ? parseFields(input) : asFields(input);
  const listed = Object.entries(fields ?? {}).map(
    ([name, value]) => `${name}: ${asText(value) ?? JSON.stringify(value)}`,
  );
  const text = fields ? (asText(fields.command) ?? asText(fields.cmd) ?? listed.join('\n')) : String(input);
  return { kind: 'call', tool: asText(tool) ?? 'tool', text };
}
