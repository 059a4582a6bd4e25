// Ends the trees that were chosen, by the steps that a sweep takes too.
import { agentOf } from '../../agents';
import type { KillResult } from '../../store/history';
import { messageOf } from '../../text/errors';
import { wordingOf } from '../judge/index';
import type { Facts } from '../judge/types';
import { recordEndedByHand } from '../sessions/records';
import { endTrees } from './index';
import { openJournal } from './journal';
import type { Cause, Found, Look } from './kinds/kind';
import { findRelays } from './relays';
import type { Resolved } from './resolve';
import { restoreScreen } from './screen';

/** Gives each process's result, with the target that it came from. */
export async function carryOut(
  look: Look,
  resolved: Resolved,
  cause: Cause,
): Promise<{ result: KillResult; found?: Found }[]> {
  const { examination, trees, refused, spared, left } = resolved;
  if (!examination) return [];
  const { context, warnings } = look;
  const { config, facts, verdicts } = examination;
  const { reason = 'It was chosen by hand' } = cause;
  const trigger = cause.trigger ?? [...trees, ...refused][0]?.found.cause?.trigger ?? 'kill';
  warnings.push(...examination.warnings);

  const verdictOf = new Map(verdicts.flatMap((verdict) => verdict.tree.members.map((info) => [info, verdict])));
  const orders = trees.map(({ members, found }) => {
    const verdict = verdictOf.get(members[0]);
    return { members, reasons: [found.cause?.reason ?? reason, ...(verdict ? wordingOf(verdict) : [])] };
  });
  // What had gone before we came is no part of the history.
  await openJournal(context.paths, trigger, warnings).settle(
    refused.flatMap(({ result }) => (result.outcome === 'gone' ? [] : result)),
  );
  await noteEndedSessions(look, facts, resolved);
  const ended = await endTrees(context, facts, orders, { grace: config.grace, trigger, warnings, left });

  const targetOf = new Map(trees.map(({ members, found }) => [members[0].pid, found]));
  // A tree's results hold the children that it left behind.
  const told = new Set(ended.map(({ pid }) => pid));
  const isUntold = ({ result }: { result: KillResult }): boolean => !told.has(result.pid) && !!told.add(result.pid);
  return [
    ...refused.filter(isUntold),
    ...ended.map((result) => ({ result, found: targetOf.get(result.root ?? NaN) })),
    ...spared.filter(isUntold),
  ];
}

/** An agent that has to be forced leaves the signs of a crash, after which a sweep would end what the person left running. */
async function noteEndedSessions({ context, warnings }: Look, facts: Facts, { trees, left }: Resolved): Promise<void> {
  const doomed = new Set(trees.flatMap(({ members }) => members));
  const forced = findRelays(facts, left, [...doomed]);
  for (const session of facts.sessions) {
    const owner = session.owner && facts.table.find(session.owner);
    if (!owner || !doomed.has(owner) || facts.table.programOf(owner).role !== 'agent') continue;
    if (forced.has(owner) || agentOf(session.kind)?.keepsScreenOnTerm) restoreScreen(owner);
    await recordEndedByHand(context.paths, facts.table, session).catch((error: unknown) =>
      warnings.push(`The session’s end could not be recorded: ${messageOf(error)}`),
    );
  }
}
