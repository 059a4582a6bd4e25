import type { Context } from '../context';
import { carryOut } from '../kill/carry-out';
import { end } from '../kill/flow';
import { takeLook } from '../kill/kinds/kind';
import { resolve } from '../kill/resolve';
import { findShells, type ShellCause } from './shells';
import type { Subagent } from './subagent';
import type { Reach, SubagentStop } from './types';

/** `end` for one subagent, with the result in the form of `subagents stop --json`. */
export async function stopSubagent(context: Context, id: string, reach?: Reach): Promise<SubagentStop> {
  const { targets, warnings } = await end(context, [{ kind: 'subagent', id }], { reach });
  const stop = targets[0]?.stop;
  if (!stop) throw new Error('The stop gave no result');
  return { ...stop, warnings };
}

/** For the hook that halts a subagent, which has found and marked it already. */
export async function endShells(context: Context, subagents: readonly Subagent[], cause: ShellCause): Promise<void> {
  const look = takeLook(context);
  await carryOut(look, await resolve(look, [await findShells(look, subagents, cause)]), {});
}
