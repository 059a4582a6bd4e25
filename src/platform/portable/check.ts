import { messageOf } from '../../text/errors';
import type { Check } from '../types';

export const NO_SWEEP = 'Orphans are listed for review, and none is ended automatically.';

/** One line of `doctor`: what `probe` says, or why it threw and what is `lost` by that. */
export async function check(
  name: string,
  severity: 'limited' | 'failed',
  lost: string,
  probe: () => string | Promise<string>,
): Promise<Check> {
  try {
    return { name, status: 'ok', detail: await probe() };
  } catch (error) {
    return { name, status: severity, detail: `${messageOf(error)}. ${lost}` };
  }
}
