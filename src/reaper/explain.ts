import type { ProcessInfo } from '../platform/types';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { examine, type Examination } from './examine';
import { isParentless, whySpared } from './judge/ownership';
import { describe } from './judge/table';
import { hasTerminal, topOf, treeOf } from './judge/trees';
import type { Facts } from './judge/types';
import { SCOPE_MARKER } from './judge/variables';
import type { Explanation } from './report';
import { viewProcess, viewSession } from './views';

/** Accounts for any process, listed or not. */
export async function explain(context: Context, pid: number): Promise<Explanation> {
  const examination = await examine(context);
  const info = examination.facts.table.get(pid);
  if (!info) throw new InputError(`No process has PID ${pid}`);
  return explanationOf(examination, info);
}

export function explanationOf({ facts, suspects, verdicts }: Examination, info: ProcessInfo): Explanation {
  const { table, sessions } = facts;
  const verdict = verdicts.find(({ tree }) => tree.members.includes(info));
  const suspect = verdict ?? suspects.find(({ kind, tree }) => kind === 'owned' && tree.members.includes(info));
  const ancestors = table.ancestorsOf(info);
  const enclosing = [info, ...ancestors].flatMap((link) =>
    sessions.filter(({ owner }) => owner && table.find(owner) === link),
  );
  const session = suspect?.claim?.session ?? enclosing[0];
  const follows =
    suspect && suspect.tree.root !== info
      ? [`It follows the top of its tree, ${describe(table, suspect.tree.root)}`]
      : [];
  return {
    process: viewProcess(table, info, session),
    verdict: verdict?.verdict ?? 'none',
    reasons: [...follows, ...(suspect?.reasons ?? [whyLeftAlone(facts, info)])].map((reason) => cleanText(reason)),
    ancestors: ancestors.map((ancestor) => viewProcess(table, ancestor)),
    session: session && viewSession(table, session),
  };
}

function whyLeftAlone(facts: Facts, info: ProcessInfo): string {
  const { table, rules } = facts;
  const spared = whySpared(facts, info);
  if (spared) return spared;
  const top = topOf(table, info);
  const parent = table.parentOf(top);
  if (!isParentless(table, top)) {
    return parent ? `It has a live owner, ${describe(table, parent)}` : 'It was started from outside this container';
  }
  if (rules.scope !== undefined && top.env?.[SCOPE_MARKER] !== rules.scope) return `It is outside ${SCOPE_MARKER}`;
  const tree = treeOf(facts, top);
  if (!tree || top.service) return whySpared(facts, top) ?? 'It only wraps a program that is never touched';
  if (tree.listedAs && hasTerminal(tree.lead)) return 'It is an agent with a terminal';
  return 'It has no parent, but it is not on the allowlist and no ended session is known to have left it';
}
