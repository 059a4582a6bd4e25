import type { ProcessView } from '../report';
import { portsOf, usageOf } from '../totals';
import type { Figures, JobEntry, Total, Totals } from './types';

type Measured = Pick<ProcessView, 'memoryBytes' | 'rssBytes' | 'cpuPercent' | 'listens' | 'ageMs'>;

export function figuresOf(processes: readonly Measured[]): Figures {
  const { memoryBytes, cpuPercent, listens } = usageOf(processes);
  const ages = processes.flatMap(({ ageMs }) => ageMs ?? []);
  return {
    memoryBytes,
    cpuPercent: processes.some((each) => each.cpuPercent !== undefined) ? cpuPercent : undefined,
    ageMs: ages.length > 0 ? ages.reduce((oldest, age) => Math.max(oldest, age)) : undefined,
    ports: portsOf(listens),
  };
}

export const sumOf = (entries: readonly { figures: Figures }[]): Figures =>
  figuresOf(entries.map(({ figures }) => ({ ...figures, listens: figures.ports })));

type Counted = Pick<JobEntry, 'standing' | 'dueAt' | 'figures'> & Partial<Pick<JobEntry, 'processes'>>;

export function totalsOf(jobs: readonly Counted[]): Totals {
  const zombies = jobs.filter(({ standing }) => standing === 'zombie');
  const review = jobs.filter(({ standing }) => standing === 'review');
  return {
    now: totalOf(zombies.filter(({ dueAt }) => dueAt === undefined)),
    later: totalOf(zombies.filter(({ dueAt }) => dueAt !== undefined)),
    zombie: totalOf(zombies),
    review: totalOf(review),
    kept: totalOf(jobs.filter(({ standing }) => standing === 'kept')),
    open: totalOf([...zombies, ...review]),
  };
}

const totalOf = (jobs: readonly Counted[]): Total => ({
  jobs: jobs.length,
  processes: jobs.reduce((sum, { processes = [] }) => sum + processes.length, 0),
  memoryBytes: jobs.reduce((sum, { figures }) => sum + figures.memoryBytes, 0),
});
