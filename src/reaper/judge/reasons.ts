// Why a tree is ended or listed, apart from the program that it is: see endable.ts for those.
import { unwrap } from '../programs/program';
import type { FindingKind } from '../report';
import { busy, cpuOf, isInUse, unusedContainer, unusedListener } from './behaviour';
import { showsDetachment } from './detachment';
import { whyLeftByWindow } from './editor-windows';
import { isServerProcess } from './endable';
import { abandonedSearch, abandonedTest, folderDeleted, leftoverExpired } from './leftovers';
import { PILE_UP } from './piles';
import type { Rule, TraitTable } from './rule';
import { agentModeOf, describeTie, isOfCrashedSession, isServerTree, mayHaveStarted, sessionStateOf } from './standing';
import { describe } from './table';
import { hasTerminal } from './trees';
import type { Traits } from './types';

const IDLE_PERCENT = 5;
/** A child is defunct for a moment whenever it exits. */
const DEFUNCT_AGE_MS = 10_000;

const sessionCrashed: Rule = (_, suspect) => suspect.tie && isOfCrashedSession(suspect) && describeTie(suspect.tie);

/** Asked only about a tree that has no owner. Any of them ends it, unless there is a veto. */
export const REASONS_TO_END: TraitTable<Traits> = {
  'session-crashed': { rule: sessionCrashed, isOfSession: true },
  'abandoned-search': { rule: abandonedSearch, isOfSession: true, onlyReports: true },
  'abandoned-test': { rule: abandonedTest, isOfSession: true, onlyReports: true },
  'folder-deleted': { rule: folderDeleted, isOfSession: true },
  'leftover-expired': { rule: leftoverExpired, isOfSession: true },
};

const lostHost: Rule = ({ table }, { tree, orphaned }) =>
  orphaned &&
  agentModeOf(table, tree) === 'background-host' &&
  'It hosts an agent’s background session, which may still be working, and has lost its daemon';

const agentHelper: Rule = ({ table }, { tree, orphaned }) =>
  orphaned &&
  agentModeOf(table, tree) === 'helper' &&
  'It is an agent’s helper, which listens for clients and may be used again';

const holdsServers: Rule = ({ table }, suspect) => {
  const { tree, tie, orphaned } = suspect;
  const isUnknown = tree.endable.length === 0 && (!tie || tie.session.kind === 'window');
  if (!orphaned || !isUnknown || tree.root.hasWindow === true || hasTerminal(tree.root)) return false;
  // Any editor has language servers, and a server whose input has closed was only adopted.
  const held = tree.members.find((info) => {
    const program = unwrap(table.programOf(info));
    if (info.stdin === 'peer-gone') return false;
    if (program.role === 'agent') return program.mode === 'hosted';
    return isServerProcess(table, info) || (program.role === 'stdio' && program.kind !== 'language-server');
  });
  return held && `It keeps ${describe(table, held)} running, and may itself be in use`;
};

const leftBySession: Rule = (_, suspect) => {
  const state = suspect.orphaned && sessionStateOf(suspect);
  if (!suspect.tie || !state || state === 'live' || isOfCrashedSession(suspect)) return false;
  return (
    describeTie(suspect.tie) +
    (state === 'crashed' && !mayHaveStarted(suspect) ? ', but it started after that crash' : '')
  );
};

const leftByWindow: Rule = (facts, { tree, tie, orphaned }) =>
  orphaned && tie?.session.kind === 'window' && whyLeftByWindow(facts, tree.root, tie);

const suspended: Rule = ({ table }, { tree, orphaned }) =>
  !orphaned &&
  tree.lead.state === 'stopped' &&
  agentModeOf(table, tree) !== undefined &&
  'It is an agent that was suspended, as with Ctrl+Z, and still holds its memory and servers';

/** Whoever starts six Redis nodes, `ssh -fN` tunnels or `nohup` workers means to have six. */
const manyCopies: Rule = ({ table }, { tree, orphaned, copies = 0 }) =>
  orphaned &&
  copies >= PILE_UP &&
  !isInUse(tree) &&
  !tree.chain.some((info) => showsDetachment(table, info)) &&
  `It is one of ${copies} old copies of the same command`;

const pileUp: Rule = ({ table }, { tree, orphaned, copies = 0, mustIdle }) => {
  const isAtWork = mustIdle && cpuOf(tree) >= IDLE_PERCENT;
  const owner = !orphaned && !isAtWork && copies >= PILE_UP && table.parentOf(tree.root);
  return owner && `It is one of ${copies} copies under ${describe(table, owner)}, which may still use any of them`;
};

const startedAgain: Rule = ({ table }, { tree, successor }) =>
  successor &&
  successor.cwd === tree.lead.cwd &&
  (isServerTree(table, tree) || tree.members.some(({ listens }) => listens?.length)) &&
  !tree.members.some(({ clients }) => clients) &&
  cpuOf(tree) < IDLE_PERCENT &&
  `Its agent has since started the same server again, as PID ${successor.pid}, and may have forgotten this one`;

const defunct: Rule = ({ table, rules }, { tree: { root } }) => {
  const isOld = table.snapshot.now - root.start >= Math.min(rules.minAge, DEFUNCT_AGE_MS);
  const parent = root.state === 'zombie' && isOld && table.parentOf(root);
  return (
    parent &&
    `It has exited and holds no memory. No signal can remove it: it goes when ${describe(table, parent)} collects it, or exits`
  );
};

/** With the kind of finding that each makes. The first that applies decides that. */
export const REASONS_TO_LIST: TraitTable<{ kind: FindingKind }> = {
  'lost-host': { kind: 'lost-host', rule: lostHost },
  'agent-helper': { kind: 'lost-host', rule: agentHelper },
  'left-by-session': { kind: 'tracked', rule: leftBySession },
  'left-by-window': { kind: 'tracked', rule: leftByWindow },
  'holds-servers': { kind: 'lost-host', rule: holdsServers },
  'many-copies': { kind: 'pile-up', rule: manyCopies },
  busy: { kind: 'busy', rule: busy },
  'unused-listener': { kind: 'lost-host', rule: unusedListener },
  'unused-container': { kind: 'lost-host', rule: unusedContainer },
  suspended: { kind: 'stopped', rule: suspended },
  'pile-up': { kind: 'pile-up', rule: pileUp },
  'started-again': { kind: 'pile-up', rule: startedAgain },
  defunct: { kind: 'defunct', rule: defunct },
};
