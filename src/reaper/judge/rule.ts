import type { Reason } from '../report';
import type { Facts, Suspect } from './types';

/** Gives its wording where it applies. */
export type Rule<Subject = Suspect> = (facts: Facts, subject: Subject) => string | false | undefined;

/** Rules by their codes. A code is given in JSON, so it never changes. */
export type RuleTable<Subject = Suspect> = Readonly<Record<string, Rule<Subject>>>;

/** Rules that say more of themselves, for other rules to ask in place of their codes. */
export type TraitTable<Traits, Subject = Suspect> = Readonly<Record<string, Traits & { rule: Rule<Subject> }>>;

/** The reasons that apply, each with the traits of its rule. */
export function reasonsWithTraits<Traits, Subject>(rules: TraitTable<Traits, Subject>, facts: Facts, subject: Subject) {
  const reasons: (Reason & { traits: Traits })[] = [];
  for (const code in rules) {
    const traits = rules[code];
    const text = traits?.rule(facts, subject);
    if (traits && text) reasons.push({ code, text, traits });
  }
  return reasons;
}

export function reasonsFrom<Subject>(rules: RuleTable<Subject>, facts: Facts, subject: Subject): Reason[] {
  const reasons: Reason[] = [];
  for (const code in rules) {
    const text = rules[code]?.(facts, subject);
    if (text) reasons.push({ code, text });
  }
  return reasons;
}
