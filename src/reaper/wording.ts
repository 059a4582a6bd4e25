// What more than one front end says.
import { count } from '../text/format';
import type { RuleMatch } from './report';

const MAX_MATCHES = 8;

/** The name of `doctor`'s check of the config file. */
export const CONFIG_CHECK = 'Config';

export const describeFreePort = (port: number): string => `None of your processes listens on port ${port}`;

/** What a rule matches now, a line each. */
export function describeMatches(matches: readonly RuleMatch[]): string[] {
  if (matches.length === 0) return ['It matches nothing that is running now.'];
  const lines = matches
    .slice(0, MAX_MATCHES)
    .map(
      ({ name, pid, cwd, objection }) =>
        `• ${name} (PID ${pid})${cwd ? ` in ${cwd}` : ''}${objection ? `. Not ended: ${objection}` : ''}`,
    );
  const rest = matches.length > MAX_MATCHES ? [`• and ${matches.length - MAX_MATCHES} more`] : [];
  return [`It matches ${count(matches.length, 'running process', 'running processes')}:`, ...lines, ...rest];
}
