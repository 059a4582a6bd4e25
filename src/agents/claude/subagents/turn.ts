import { readRows } from '../../../files/json-lines';
import { asFields } from '../../../text/fields';

const TAIL_BYTES = 256 * 1024;

/** Whether the main agent's turn is over, by the end of its transcript. Its session file says "busy" while subagents run. */
export async function isTurnOver(transcript: string, size: number): Promise<boolean> {
  let isOver = false;
  await readRows(transcript, { start: Math.max(0, size - TAIL_BYTES), end: size }, (row) => {
    if (row.isSidechain === true) return;
    if (row.type === 'user') isOver = false;
    else if (row.type === 'assistant') isOver = asFields(row.message).stop_reason === 'end_turn';
    else if (row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary') isOver = true;
  });
  return isOver;
}
