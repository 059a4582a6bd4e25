// Why a tree is ended or listed, apart from the program that it is: see endable.ts for those.
import type { FindingKind } from '../report';
import { whyLeftByWindow } from './editor-windows';
import { describe } from './table';
import type { Rule, RuleTable } from './rule';
import { agentModeOf, describeTie, isLiveSessionsJob, isOfCrashedSession, sessionStateOf } from './standing';

const BUSY_PERCENT = 50;
const PILE_UP = 4;
/** A child is defunct for a moment whenever it exits. */
const DEFUNCT_AGE_MS = 10_000;

const sessionCrashed: Rule = (_, suspect) => suspect.tie && isOfCrashedSession(suspect) && describeTie(suspect.tie);

/** Asked only about a tree that has no owner. Any of them ends it, unless there is a veto. */
export const REASONS_TO_END: RuleTable = {
  'session-crashed': sessionCrashed,
};

const lostHost: Rule = ({ table }, { tree, orphaned }) =>
  orphaned &&
  agentModeOf(table, tree) === 'background-host' &&
  'It hosts an agent’s background session, which may still be working, and has lost its daemon';

const leftBySession: Rule = (_, suspect) => {
  const state = suspect.orphaned && sessionStateOf(suspect);
  if (!suspect.tie || !state || state === 'live' || isOfCrashedSession(suspect)) return false;
  return describeTie(suspect.tie) + (state === 'crashed' ? ', but it started after that crash' : '');
};

const leftByWindow: Rule = (facts, { tree, tie, orphaned }) =>
  orphaned && tie?.session.kind === 'window' && whyLeftByWindow(facts, tree.root, tie);

const busy: Rule = ({ table }, suspect) => {
  const cpu = Math.round(suspect.tree.members.reduce((sum, info) => sum + (info.cpuPercent ?? 0), 0));
  return cpu >= BUSY_PERCENT && isLiveSessionsJob(table, suspect) && `It is using ${cpu}% of a core`;
};

const suspended: Rule = ({ table }, { tree, orphaned }) =>
  !orphaned &&
  tree.lead.state === 'stopped' &&
  agentModeOf(table, tree) !== undefined &&
  'It is an agent that was suspended, as with Ctrl+Z, and still holds its memory and servers';

const pileUp: Rule = ({ table }, { tree, copies = 0 }) => {
  const owner = copies >= PILE_UP && table.parentOf(tree.root);
  return owner && `It is one of ${copies} copies under ${describe(table, owner)}, which may still use any of them`;
};

const defunct: Rule = ({ table, rules }, { tree: { root } }) => {
  const isOld = table.snapshot.now - root.start >= Math.min(rules.minAge, DEFUNCT_AGE_MS);
  const parent = root.state === 'zombie' && isOld && table.parentOf(root);
  return (
    parent &&
    `It has exited and holds no memory. No signal can remove it: it goes when ${describe(table, parent)} collects it, or exits`
  );
};

/** With the kind of finding that each makes. The first that applies decides that. */
export const REASONS_TO_LIST: Readonly<Record<string, { kind: FindingKind; rule: Rule }>> = {
  'lost-host': { kind: 'lost-host', rule: lostHost },
  'left-by-session': { kind: 'tracked', rule: leftBySession },
  'left-by-window': { kind: 'tracked', rule: leftByWindow },
  busy: { kind: 'busy', rule: busy },
  suspended: { kind: 'stopped', rule: suspended },
  'pile-up': { kind: 'pile-up', rule: pileUp },
  defunct: { kind: 'defunct', rule: defunct },
};
