import fs from 'node:fs';
import type { ProcessInfo } from '../../platform/types';

/** Leaves the keyboard protocols and the second screen, stops mouse, focus and paste reports, and shows the cursor. */
const USUAL_MODES = ['<99u', '>4m', '?1047l', '<99u', '?1000;1002;1003;1006;1004;1007;2004l', '?25h', '0m'];

/** For an agent that is about to end without tidying its terminal. The shell restores the line settings, but not these. */
export function restoreScreen({ tty, state, pidSpace }: ProcessInfo): void {
  // A suspended agent has given the terminal back, and a container's terminals have other names.
  if (tty === undefined || state === 'stopped' || pidSpace !== undefined) return;
  try {
    const { O_WRONLY, O_NOCTTY, O_NONBLOCK } = fs.constants;
    const terminal = fs.openSync(`/dev/${tty}`, O_WRONLY | O_NOCTTY | O_NONBLOCK);
    try {
      fs.writeSync(terminal, USUAL_MODES.map((mode) => `\u001b[${mode}`).join(''));
    } finally {
      fs.closeSync(terminal);
    }
  } catch {
    // The terminal has closed, or takes no more.
  }
}
