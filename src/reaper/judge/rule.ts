import type { Reason } from '../report';
import type { Facts, Suspect } from './types';

/** Gives its wording where it applies. */
export type Rule<Subject = Suspect> = (facts: Facts, subject: Subject) => string | false | undefined;

/** Rules by their codes. A code is given in JSON, so it never changes. */
export type RuleTable<Subject = Suspect> = Readonly<Record<string, Rule<Subject>>>;

export function reasonsFrom<Subject>(rules: RuleTable<Subject>, facts: Facts, subject: Subject): Reason[] {
  const reasons: Reason[] = [];
  for (const code in rules) {
    const text = rules[code]?.(facts, subject);
    if (text) reasons.push({ code, text });
  }
  return reasons;
}
