// What to tell the person, once, after an agent has exited and left jobs running.
import type { Identity } from '../../platform/types';
import { claimsOn } from '../../store/claims';
import { readLeftovers } from '../../store/leftovers';
import type { Context } from '../context';
import { lastTable } from '../listing';
import { identityKey } from '../judge/table';
import type { Finding } from '../report';
import { scan } from '../scan';

export interface LeftRunning {
  /** The agents' names. */
  labels: string[];
  findings: Finding[];
}

/** Costs one small read where there is nothing new. Of several windows that ask, one is told. */
export async function claimLeftovers(context: Context): Promise<LeftRunning | undefined> {
  const table = lastTable(context);
  if (!table) return undefined;
  const { clock } = table.snapshot;
  const claims = claimsOn(context.paths, 'leftovers');
  const notes = readLeftovers(context.paths, clock);
  const claimOf = (entry: Identity): string => `${identityKey(entry)}-${clock}`;
  const fresh = notes.filter(
    (entry) => !entry.isAnnounced && !entry.isKept && table.find(entry) && !claims.has(claimOf(entry)),
  );
  if (fresh.length === 0) return undefined;

  const report = await scan(context);
  const claimed = new Set(claims.takeAny(fresh.map(claimOf)) ? fresh.map(identityKey) : []);
  const noted = new Set(readLeftovers(context.paths, clock).map(claimOf));
  for (const name of claims.names()) if (name.endsWith(`-${clock}`) && !noted.has(name)) claims.forget(name);
  // A server or browser is a sweep's business, and so is what a crash left.
  const sessionOf = ({ session }: Finding) => report.sessions.find(({ key }) => key === session);
  const findings = report.findings.filter(
    (each) =>
      claimed.has(each.id) &&
      each.kind === 'tracked' &&
      each.verdict === 'review' &&
      !each.isKept &&
      sessionOf(each)?.state !== 'crashed',
  );
  const labels = [...new Set(findings.flatMap((each) => sessionOf(each)?.label ?? []))];
  return findings.length > 0 ? { labels, findings } : undefined;
}
