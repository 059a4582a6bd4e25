import type { ProcessInfo } from '../platform/types';
import { textOfRule } from '../text/program-rules';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { examine, type Examination } from './examine';
import { inspectOrigin } from './listing';
import { holderIn, holdingsOf, MAX_SHOWN, protectedBy } from './holdings';
import { foldJobs } from './jobs';
import { circumstancesOf, wordingOf } from './judge/index';
import { isHeldByCreator, isParentless, whyBelowProtected, whySpared } from './judge/ownership';
import { isLiveSessionsJob } from './judge/standing';
import { describe, subtreeOf } from './judge/table';
import { hasTerminal, topOf, treeOf } from './judge/trees';
import type { Facts, Session } from './judge/types';
import { SCOPE_MARKER } from './judge/variables';
import { standingOf } from './overview/status';
import type { Explanation, Standing } from './report';
import { inspectShown, shownOf } from './scan';
import { viewSessions } from './session-views';
import { viewFinding, viewProcess } from './views';

/** Accounts for any process, listed or not. A wrapper stands for the program that it runs, unless `isExact`. */
export async function explain(context: Context, pid: number, { isExact = false } = {}): Promise<Explanation> {
  const examination = await examine(context);
  const { facts, suspects, verdicts } = examination;
  const { table } = facts;
  const asked = table.get(pid);
  if (!asked) throw new InputError(`No process has PID ${pid}`);
  if (asked.user === table.snapshot.user) await inspectOrigin(context, [asked]);
  const below = (top: ProcessInfo): ProcessInfo[] =>
    subtreeOf(table, top, (child) => child.pid !== table.snapshot.selfPid).slice(0, MAX_SHOWN);
  const holdings = holdingsOf(examination);
  const session = holderIn(table, holdings)(asked);
  const holding = (session && holdings.get(session)) ?? { own: [], processes: [], listed: [] };
  await inspectShown(context, examination, [below(asked), ...shownOf(holding), holding.listed]);

  const [job] = isExact ? [] : foldJobs(below(asked).map((member) => viewProcess(facts, member)));
  const info = table.get(job?.program.pid ?? pid) ?? asked;
  const verdict = verdicts.find(({ tree }) => tree.members.includes(info));
  const suspect =
    verdict ?? suspects.find((each) => each.tree.members.includes(info) && isLiveSessionsJob(table, each));
  const reasons = verdict ? wordingOf(verdict) : suspect && circumstancesOf(suspect).map(({ text }) => text);
  const follows =
    suspect && suspect.tree.root !== asked
      ? [`It follows the top of its tree, ${describe(table, suspect.tree.root)}`]
      : [];
  const finding = verdict && viewFinding(facts, verdict);
  return {
    process: viewProcess(facts, info, session),
    verdict: verdict?.verdict ?? 'none',
    standing: finding ? standingOf(finding) : unlistedStanding(examination, info, session),
    dueAt: finding?.dueAt,
    reasons: [...follows, ...(reasons ?? [whyLeftAlone(facts, info)])].map((reason) => cleanText(reason)),
    ancestors: table.ancestorsOf(info).map((ancestor) => viewProcess(facts, ancestor)),
    children: below(info)
      .slice(1)
      .map((child) => viewProcess(facts, child, session)),
    session: session && viewSessions(facts, holdings).find(({ key }) => key === session.key),
  };
}

function unlistedStanding({ facts, config }: Examination, info: ProcessInfo, holder?: Session): Standing | undefined {
  const byRule = protectedBy(facts, config.protect.map(textOfRule));
  if ([...byRule.values()].some((spared) => spared.includes(info))) return 'protected';
  return holder?.state === 'live' ? 'running' : undefined;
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
  if (isHeldByCreator(table, top)) {
    return 'The program that sends it input is still running';
  }
  return 'Its parent process has exited, but no rule names it and no ended session is known to have left it';
}
