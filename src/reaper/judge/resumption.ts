// A conversation outlives its process: `claude --resume` goes on with it in a new one, which takes back what it left.
import { agentOf } from '../../agents/index';
import { normalize } from '../programs/invocation';
import { worksIn } from '../programs/places';
import { latestOf } from './marked-pids';
import type { Rule } from './rule';
import { describeSession, isDisconnected, isServerTree } from './standing';
import type { Table } from './table';
import { hasLostClient } from './trees';
import type { Facts, Session, Suspect, Tie, Tree } from './types';

/** A server whose connection died with the old process is of no use to the new one, which starts its own. */
const mayBeTakenBack = (table: Table, tree: Tree, { session }: Tie): boolean =>
  session.state !== 'live' && !!agentOf(session.kind) && !hasLostClient(tree) && !isDisconnected(table, tree);

const markedIdsOf = ({ chain }: Tree, { session }: Tie): string[] =>
  chain.flatMap((info) => agentOf(session.kind)?.markerOf(info)?.id ?? []);

function argumentsOf(table: Table, { owner }: Session): readonly string[] {
  const info = owner && table.find(owner);
  return info ? table.programOf(info).invocation.args : [];
}

/** Moves a tie on to the session that has its conversation now, or had it last. */
export function followResumption(facts: Facts, tree: Tree, tie: Tie): Tie {
  const heir = mayBeTakenBack(facts.table, tree, tie) && heirOf(facts, tree, tie);
  return heir ? { ...tie, session: heir, by: 'resumption', starter: tie.starter ?? tie.session } : tie;
}

function heirOf({ table, sessions }: Facts, tree: Tree, tie: Tie): Session | undefined {
  const ids = [...tie.session.ids, ...markedIdsOf(tree, tie)];
  // Where neither a hook nor a file names its conversation, its command line may: `amp threads continue ID`.
  const namesOf = (session: Session): readonly string[] =>
    session.ids.length > 0 ? session.ids : argumentsOf(table, session).map((arg) => arg.replace(/^--[\w-]+=/, ''));
  const runs = sessions.filter(
    (other) =>
      other.kind === tie.session.kind && other !== tie.session && namesOf(other).some((id) => ids.includes(id)),
  );
  const cameAfterJob = ({ owner, endedAt = -Infinity }: Session): boolean =>
    Math.max(owner?.start ?? -Infinity, endedAt) > tree.root.start;
  return runs.find(({ state }) => state === 'live') ?? latestOf(runs.filter(cameAfterJob));
}

/** A dev server whose pipes have closed is not taken back, but its port still serves the conversation. */
export const servesResumed: Rule = (facts, { tree, tie }) => {
  const isServing = !isServerTree(facts.table, tree) && tree.members.some(({ listens }) => listens?.length);
  const heir = isServing && tie && tie.session.state !== 'live' ? heirOf(facts, tree, tie) : undefined;
  return heir?.state === 'live' && `It listens, and ${describeSession(heir)} has resumed its conversation`;
};

/** For a job that does not name its conversation, as Gemini's and opencode's do not: the later sessions in its folder. */
export function possibleHeirsOf({ table, sessions }: Facts, { tree, tie }: Suspect): Session[] {
  if (!tie || !mayBeTakenBack(table, tree, tie) || markedIdsOf(tree, tie).length > 0) return [];
  return sessions.filter(
    ({ kind, state, owner, workspace }) =>
      kind === tie.session.kind &&
      state === 'live' &&
      (owner?.start ?? NaN) > tree.root.start &&
      !!workspace &&
      (workspace === tie.session.workspace || worksIn(tree.root, normalize(workspace))),
  );
}

/** `opencode --continue` sweeps as it starts, but says which conversation it has only at the first prompt. */
export const mayBeResumed: Rule = (facts, suspect) => {
  const heir = possibleHeirsOf(facts, suspect).find((session) =>
    agentOf(session.kind)?.resumes?.test(argumentsOf(facts.table, session).join(' ')),
  );
  return heir && `Its conversation may be the one that ${describeSession(heir)} has resumed`;
};
