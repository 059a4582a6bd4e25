// Finds the trees that have no owner.
import { labelOf } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import { hasHttpFlag } from '../programs/servers';
import type { Attributor } from './attribution';
import { hasProtectedAncestor, isParentless, looseProcessesOf, whyParentless } from './ownership';
import type { Table } from './table';
import { chainOf, hasTerminal, inputOf, isServerProcess, topOf, treeOf } from './trees';
import type { Claim, Facts, Suspect, Tree } from './types';
import { whyLeftByWindow } from './windows';

const INPUT_GONE = 'Its input has no other end';
const ENDINGS = {
  live: 'is still running',
  ended: 'ended cleanly',
  crashed: 'crashed',
  unknown: 'may or may not have ended',
};

export function findOrphans(facts: Facts, attribute: Attributor): Suspect[] {
  const { table } = facts;
  const suspects: Suspect[] = [];
  for (const info of looseProcessesOf(table)) {
    const reason = whyParentless(table, info);
    const tree = treeOf(facts, info);
    const claim = tree && attribute(tree.chain);
    const isAdopted = claim?.session.owner !== undefined && claim.session.owner.pid > 1;
    const parentless = reason ?? (isAdopted ? 'Its parent is gone, and PID 1 only adopted it' : undefined);
    const suspect = tree && parentless && assessParentless(facts, tree, claim, parentless);
    if (suspect) suspects.push(suspect);
  }
  const withoutInput = table.own((info) => info.stdin === 'peer-gone' && mayLeadToServer(table, info));
  for (const top of new Set(withoutInput.map((info) => topOf(table, info)))) {
    const tree = isCutOffServer(facts, top) ? treeOf(facts, top) : undefined;
    if (
      !tree?.listedAs ||
      !isServerProcess(table, tree.lead) ||
      tree.chain.some(({ stdin }) => stdin === 'peer-alive')
    ) {
      continue;
    }
    const claim = attribute(tree.chain);
    suspects.push({
      tree,
      kind: 'allowlisted',
      claim,
      reasons: [`It is ${tree.listedAs}`, INPUT_GONE, ...originOf(claim)],
    });
  }
  return suspects;
}

const mayLeadToServer = (table: Table, info: ProcessInfo): boolean =>
  chainOf(table, info).some((link) => isServerProcess(table, link));

/** A stdio server whose input has no other end is ownerless under any parent, which covers unknown subreapers. */
function isCutOffServer(facts: Facts, top: ProcessInfo): boolean {
  const { table } = facts;
  const parent = table.parentOf(top);
  // A server's own helpers look like servers too, and may well be given a closed input.
  if (
    !parent ||
    isParentless(table, top) ||
    (isServerProcess(table, parent) && table.programOf(parent).role !== 'wrapper')
  ) {
    return false;
  }
  const isHttp = chainOf(table, top).some((link) => hasHttpFlag(unwrap(table.programOf(link)).invocation.args));
  return !isHttp && !hasProtectedAncestor(facts, top);
}

function assessParentless(facts: Facts, tree: Tree, claim: Claim | undefined, parentless: string): Suspect | undefined {
  const program = unwrap(facts.table.programOf(tree.lead));
  const mode = program.role === 'agent' ? program.mode : undefined;
  if (mode === 'background-host') {
    const reasons = [
      'It hosts an agent’s background session and has lost its daemon',
      'It may still carry a working session',
    ];
    return { tree, kind: 'lost-host', claim, reasons };
  }

  const input = inputOf(tree);
  const isInputGone = input === 'peer-gone';
  const isServer = isServerProcess(facts.table, tree.lead);
  const hasLostClient = isInputGone && (mode === 'hosted' || isServer);
  const isInTerminal = mode !== undefined && hasTerminal(tree.lead) && !hasLostClient;
  const isAtWork = claim?.session.state === 'live' && claim.session.kind !== 'window';
  const evidence = [parentless, ...(isInputGone ? [INPUT_GONE] : []), ...originOf(claim)];

  // Tool shells lose their parent routinely, so what a live session started is that session's. A browser or server
  // that nothing is known to hold is still worth a look, as a long session can pile them up.
  const isWorthALook = hasLostClient || program.role === 'browser' || (isServer && input === undefined);
  if (isAtWork && !isWorthALook) return { tree, kind: 'owned', claim, reasons: evidence };
  if (tree.listedAs && !isInTerminal) {
    return { tree, kind: 'allowlisted', claim, reasons: [`It is ${tree.listedAs}`, ...evidence] };
  }
  if (!claim) return undefined;
  if (claim.session.kind !== 'window') return { tree, kind: isAtWork ? 'owned' : 'tracked', claim, reasons: evidence };
  const left = whyLeftByWindow(facts, tree.root, claim);
  return left ? { tree, kind: 'tracked', claim, reasons: [parentless, left] } : undefined;
}

function originOf(claim: Claim | undefined): string[] {
  if (!claim || claim.session.kind === 'window') return [];
  const { kind, state, owner } = claim.session;
  const session = `${labelOf(kind)} session${owner ? ` (PID ${owner.pid})` : ''}`;
  const tie = {
    handover: `It was handed to a background ${session}`,
    record: `It was seen being started by a ${session}`,
    marker: `It carries the marker of a ${session}`,
    terminal: '',
  }[claim.by];
  return [`${tie}, which ${ENDINGS[state]}`, ...(claim.startedBy ? [`The command was: ${claim.startedBy}`] : [])];
}
