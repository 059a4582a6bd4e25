// What the `protect` rules spare.
import type { ProtectRule } from '../../reaper/report';
import { count } from '../../text/format';
import { dotted, lines, memoryOf } from '../ui/words';
import type { Node } from './node';
import { jobNodes, type Standing } from './process-nodes';

const ID = 'protected';
const SHIELD = { codicon: 'shield' };

export const protectedAs = (rule: string): Standing => ({
  icon: SHIELD,
  verdict: 'Protected: it is never touched',
  reasons: [`The rule "${rule}" spares it`],
  actions: ['unprotect', 'explain', 'copyDetails'],
  rule,
});

export function protectedNode(rules: readonly ProtectRule[]): Node {
  const running = rules.flatMap(({ rule, processes }) =>
    jobNodes(ID, processes, (_, isTop) => ({ ...protectedAs(rule), summary: isTop ? `Rule: ${rule}` : undefined })),
  );
  const idle = rules.filter(({ processes }) => processes.length === 0).map(({ rule }) => rule);
  const memory = memoryOf(rules.flatMap(({ processes }) => processes));
  const label = 'Protected';
  return {
    id: ID,
    label,
    description: dotted(memory, `${running.length || 'none'} running`, count(rules.length, 'rule')),
    icon: SHIELD,
    actions: ['openRules'],
    children: [...running, ...[...new Set(idle)].map(idleRuleNode)],
    subject: () => ({ label, details: 'What the "protect" rules spare. No sweep or Kill touches it' }),
  };
}

const idleRuleNode = (rule: string): Node => ({
  id: `${ID}/rule/${rule}`,
  label: rule,
  description: 'not running',
  icon: { ...SHIELD, color: 'descriptionForeground' },
  actions: ['unprotect'],
  summary: '',
  children: [],
  subject: () => ({
    label: rule,
    details: lines(rule, 'Nothing that runs now is spared by this rule'),
    rules: [rule],
  }),
});
