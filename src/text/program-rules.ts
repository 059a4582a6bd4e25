// The two forms of an entry in `protect` and `allow`.

/** One job in one project, such as shop's `nodemon api.js`. Both fields are globs. */
export interface JobRule {
  /** The program, followed by its arguments. */
  job: string;
  /** The job's working folder. */
  in: string;
}

/** A string is a glob for a program, whatever its arguments and wherever it works. */
export type ProgramRule = string | JobRule;

export const EVERY_PROJECT = '*';

/** How people read a rule, and how reports refer to it. */
export function textOfRule(rule: ProgramRule): string {
  if (typeof rule === 'string') return rule;
  return `${rule.job} in ${rule.in === EVERY_PROJECT ? 'every project' : rule.in}`;
}

export function isSameRule(a: ProgramRule, b: ProgramRule): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return a.job === b.job && a.in === b.in;
}

export const hasRule = (rules: readonly ProgramRule[], rule: ProgramRule): boolean =>
  rules.some((each) => isSameRule(each, rule));
