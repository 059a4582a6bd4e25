import type { Context } from '../context';
import { carryOut } from '../kill/carry-out';
import { takeLook } from '../kill/kinds/kind';
import { resolve } from '../kill/resolve';
import { findShells, type ShellCause } from './shells';
import type { Subagent } from './subagent';

/** For the hook that halts a subagent, which has found and marked it already. */
export async function endShells(context: Context, subagents: readonly Subagent[], cause: ShellCause): Promise<void> {
  const look = takeLook(context);
  await carryOut(look, await resolve(look, [await findShells(look, subagents, cause)]), {});
}
