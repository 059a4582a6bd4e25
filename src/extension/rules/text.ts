import { describeMatches, type RuleMatch } from '../../api/presenting';
import { textOfRule, type ProgramRule } from '../../text/program-rules';
import { cleanText } from '../../text/clean';
import type { Question } from '../ui/notify';
import { atMost, lines, tally } from '../ui/words';

export const EVERY_PROJECT_BUTTON = 'In Every Project';

export interface NewRules {
  patterns: ProgramRule[];
  matches: RuleMatch[];
}

const quoted = (patterns: readonly ProgramRule[]): string =>
  atMost(
    [...new Set(patterns.map(textOfRule))].map((text) => `"${cleanText(text, 300)}"`),
    3,
  ).join(', ');

const namesOf = (matches: readonly RuleMatch[]): string => atMost(tally(matches.map(({ name }) => name)), 3).join(', ');

export function protectedMessage({ patterns, matches }: NewRules): string {
  const running = namesOf(matches);
  return `Protected ${quoted(patterns)}.${running && ` Running now, and never touched: ${running}.`}`;
}

export function unprotectedMessage({ patterns, matches }: NewRules): string {
  const running = namesOf(matches);
  return `Removed ${quoted(patterns)} from "protect".${running && ` Running now, and no longer spared by it: ${running}.`}`;
}

export const allowQuestion = ({ patterns, matches }: NewRules, { isProjectKnown = true } = {}): Question => ({
  message: `Always reap ${quoted(patterns)}?`,
  detail: lines(
    'Sweeps will end what matches once it has no owner, without asking, unless there is a reason to spare it.',
    ...(isProjectKnown ? [] : ['The working folder cannot be read, so no rule can name this project alone.']),
    '',
    ...describeMatches(matches),
  ),
});

export function allowedMessage({ patterns, matches }: NewRules): string {
  const [first] = matches;
  return first && matches.every(({ isVetoed }) => isVetoed)
    ? `Added ${quoted(patterns)} to "allow", but sweeps still spare ${first.name}. ${first.objection ?? ''}.`
    : `Sweeps now end ${quoted(patterns)} once it has no owner.`;
}
