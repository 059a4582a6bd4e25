import type { ProcessInfo } from '../platform/types';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { examine, inspectOrigin, type Examination } from './examine';
import { circumstancesOf, wordingOf } from './judge/index';
import { isParentless, whyBelowProtected, whySpared } from './judge/ownership';
import { isLiveSessionsJob } from './judge/standing';
import { describe } from './judge/table';
import { hasTerminal, topOf, treeOf } from './judge/trees';
import type { Facts } from './judge/types';
import { SCOPE_MARKER } from './judge/variables';
import type { Explanation } from './report';
import { viewProcess, viewSession, wallTime } from './views';

/** Accounts for any process, listed or not. */
export async function explain(context: Context, pid: number): Promise<Explanation> {
  const examination = await examine(context);
  const info = examination.facts.table.get(pid);
  if (!info) throw new InputError(`No process has PID ${pid}`);
  if (info.user === examination.facts.table.snapshot.user) await inspectOrigin(context, [info]);
  return explanationOf(examination, info);
}

function explanationOf({ facts, suspects, verdicts }: Examination, info: ProcessInfo): Explanation {
  const { table, sessions } = facts;
  const verdict = verdicts.find(({ tree }) => tree.members.includes(info));
  const suspect =
    verdict ?? suspects.find((each) => each.tree.members.includes(info) && isLiveSessionsJob(table, each));
  const reasons = verdict ? wordingOf(verdict) : suspect && circumstancesOf(suspect).map(({ text }) => text);
  const ancestors = table.ancestorsOf(info);
  const enclosing = [info, ...ancestors].flatMap((link) =>
    sessions.filter(({ owner }) => owner && table.find(owner) === link),
  );
  const session = suspect?.tie?.session ?? enclosing[0];
  const follows =
    suspect && suspect.tree.root !== info
      ? [`It follows the top of its tree, ${describe(table, suspect.tree.root)}`]
      : [];
  return {
    process: viewProcess(facts, info, session),
    verdict: verdict?.verdict ?? 'none',
    dueAt: wallTime(table.snapshot, verdict?.dueAt ?? NaN),
    reasons: [...follows, ...(reasons ?? [whyLeftAlone(facts, info)])].map((reason) => cleanText(reason)),
    ancestors: ancestors.map((ancestor) => viewProcess(facts, ancestor)),
    session: session && viewSession(facts, session),
  };
}

export function whyLeftAlone(facts: Facts, info: ProcessInfo): string {
  const { table, rules } = facts;
  const spared = whySpared(facts, info) ?? whyBelowProtected(facts, info);
  if (spared) return spared;
  const top = topOf(table, info);
  const parent = table.parentOf(top);
  if (!isParentless(table, top)) {
    return parent ? `It has a live owner, ${describe(table, parent)}` : 'It was started from outside this container';
  }
  if (rules.scope !== undefined && top.env?.[SCOPE_MARKER] !== rules.scope) return `It is outside ${SCOPE_MARKER}`;
  const tree = treeOf(facts, top);
  if (!tree || top.service) return whySpared(facts, top) ?? 'It only wraps a program that is never touched';
  if (tree.endable.length > 0 && hasTerminal(tree.lead)) return 'It is an agent with a terminal';
  if (table.snapshot.platform === 'win32' && top.stdin === 'peer-alive') {
    return 'The program that sends it input is still running';
  }
  return 'The program that started it has exited, but no rule names it and no ended session is known to have left it';
}
