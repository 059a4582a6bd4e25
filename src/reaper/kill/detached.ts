// Whoever ran `nohup server &` meant the server to outlive them, so stopping a subagent or parking a session leaves it.
import type { ProcessInfo } from '../../platform/types';
import type { Context } from '../context';
import type { Examination } from '../examine';
import { showsDetachment, whyDetached } from '../judge/detachment';
import { isParentless } from '../judge/ownership';
import { subtreeOf, type Table } from '../judge/table';
import { isWrapper, treeOf } from '../judge/trees';
import { inspectOrigin } from '../listing';
import { detachingWaysIn } from '../programs/detaching';

/** The processes of these trees that stay, each with the reason. */
export async function detachedAmong(
  context: Context,
  { facts, suspects }: Examination,
  roots: readonly ProcessInfo[],
): Promise<Map<ProcessInfo, string>> {
  const { table } = facts;
  const left = new Map<ProcessInfo, string>();
  for (const root of roots) {
    const tree = treeOf(facts, root);
    if (!tree) continue;
    await inspectOrigin(context, tree.members);
    // A job that has lost its shell is tied to the session, whose hooks may have seen the command.
    const known = isParentless(table, root) ? suspects.find((each) => each.tree.root === root) : undefined;
    const why = whyDetached(table, known ?? { tree });
    if (why === undefined) continue;
    for (const info of separableIn(table, root) ?? [root]) left.set(info, why);
  }
  return left;
}

/**
 * The detached jobs of a shell that can end without them, as in `nohup db & npm test`. Undefined where it cannot be told
 * which they are, as after `disown`, or where one may need the rest, as in `nohup server | tee log`.
 */
function separableIn(table: Table, shell: ProcessInfo): ProcessInfo[] | undefined {
  if (!isWrapper(table, shell) || showsDetachment(table, shell) || isParentless(table, shell)) return undefined;
  const reached = subtreeOf(table, shell, (_, parent) => parent === shell || !showsDetachment(table, parent));
  const detached = reached.filter((info) => showsDetachment(table, info));
  const isTraceless = reached.some(
    (info) => isWrapper(table, info) && detachingWaysIn(info.command).some((way) => way !== 'nohup'),
  );
  const isPiped = detached.some(({ stdin, stdout }) => stdin === 'peer-alive' || stdout === 'peer-alive');
  const isUnread = reached.some(({ env, unread }) => !env || unread?.includes('hangup'));
  return (detached.length === 0 && isUnread) || isTraceless || isPiped ? undefined : detached;
}
