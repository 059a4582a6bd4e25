// Why a tree is ended or listed, apart from the program that it is: see endable.ts for those.
import { unwrap } from '../programs/program';
import type { FindingKind } from '../report';
import { showsDetachment } from './detachment';
import { whyLeftByWindow } from './editor-windows';
import { isServerProcess } from './endable';
import { abandonedSearch, folderDeleted, leftoverExpired } from './leftovers';
import { PILE_UP } from './piles';
import type { Rule, TraitTable } from './rule';
import {
  agentModeOf,
  describeTie,
  isLiveSessionsJob,
  isOfCrashedSession,
  mayHaveStarted,
  sessionStateOf,
} from './standing';
import { describe } from './table';
import { hasTerminal } from './trees';
import type { Suspect, Traits, Tree } from './types';

const BUSY_PERCENT = 50;
const IDLE_PERCENT = 5;
/** A child is defunct for a moment whenever it exits. */
const DEFUNCT_AGE_MS = 10_000;

const sessionCrashed: Rule = (_, suspect) => suspect.tie && isOfCrashedSession(suspect) && describeTie(suspect.tie);

/** Asked only about a tree that has no owner. Any of them ends it, unless there is a veto. */
export const REASONS_TO_END: TraitTable<Traits> = {
  'session-crashed': { rule: sessionCrashed, isOfSession: true },
  'abandoned-search': { rule: abandonedSearch, isOfSession: true, onlyReports: true },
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

const cpuOf = ({ tree }: Suspect): number => tree.members.reduce((sum, info) => sum + (info.cpuPercent ?? 0), 0);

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

/** A test run or a build is busy too, so it must have kept that up: for `minAge`, where the system counts CPU time. */
const busy: Rule = ({ table, rules }, suspect) => {
  const { root, members } = suspect.tree;
  const cpu = Math.round(cpuOf(suspect));
  const usedMs = members.reduce((sum, { cpuMs = Infinity }) => sum + cpuMs, 0);
  const hasLasted = table.snapshot.now - root.start >= rules.minAge && usedMs >= (rules.minAge * BUSY_PERCENT) / 100;
  return cpu >= BUSY_PERCENT && hasLasted && isLiveSessionsJob(table, suspect) && `It is using ${cpu}% of a core`;
};

const suspended: Rule = ({ table }, { tree, orphaned }) =>
  !orphaned &&
  tree.lead.state === 'stopped' &&
  agentModeOf(table, tree) !== undefined &&
  'It is an agent that was suspended, as with Ctrl+Z, and still holds its memory and servers';

/** On a desktop every terminal emulator is parentless, and so are the `cat`s that a browser's output goes through. */
const isInUse = ({ root, members }: Tree): boolean =>
  root.hasWindow === true || root.stdin === 'peer-alive' || members.some(hasTerminal);

/** Whoever starts six Redis nodes, `ssh -fN` tunnels or `nohup` workers means to have six. */
const manyCopies: Rule = ({ table }, { tree, orphaned, copies = 0 }) =>
  orphaned &&
  copies >= PILE_UP &&
  !isInUse(tree) &&
  !tree.chain.some((info) => showsDetachment(table, info)) &&
  `It is one of ${copies} old copies of the same command`;

const pileUp: Rule = ({ table }, suspect) => {
  const { tree, orphaned, copies = 0, mustIdle } = suspect;
  const isAtWork = mustIdle && cpuOf(suspect) >= IDLE_PERCENT;
  const owner = !orphaned && !isAtWork && copies >= PILE_UP && table.parentOf(tree.root);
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
export const REASONS_TO_LIST: TraitTable<{ kind: FindingKind }> = {
  'lost-host': { kind: 'lost-host', rule: lostHost },
  'agent-helper': { kind: 'lost-host', rule: agentHelper },
  'left-by-session': { kind: 'tracked', rule: leftBySession },
  'left-by-window': { kind: 'tracked', rule: leftByWindow },
  'holds-servers': { kind: 'lost-host', rule: holdsServers },
  'many-copies': { kind: 'pile-up', rule: manyCopies },
  busy: { kind: 'busy', rule: busy },
  suspended: { kind: 'stopped', rule: suspended },
  'pile-up': { kind: 'pile-up', rule: pileUp },
  defunct: { kind: 'defunct', rule: defunct },
};
