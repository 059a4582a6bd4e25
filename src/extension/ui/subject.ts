// What a row of the tree or the explorer stands for, as its tooltip and commands need it. The worker makes these.
import type {
  Action,
  Entry,
  Group,
  HeldView,
  ProcessEntry,
  ResumableSession,
  SessionView,
  Target,
} from '../../api/presenting';
import type { Identity } from '../../platform/types';
import type { NamedTrend } from '../explorer/table';
import { detailsOf } from './details';

export interface Subject {
  label: string;
  details: string;
  /** The details without the figures that change from scan to scan. */
  tooltip: string;
  actions: Action[];
  /** What Kill, End Session or Stop Subagent ends. */
  targets: Target[];
  /** What Kill Session's Orphans ends. */
  orphans?: Target[];
  /** The top process of each job that it stands for, where that may be killed. A group stands for its orphans. */
  roots?: Identity[];
  /** The process that it is named for. */
  program?: Identity;
  /** What Keep and Stop Keeping are for. */
  tree?: Identity[];
  /** For a session's row, and for that of the process that it runs in. */
  session?: SessionView;
  held?: HeldView;
  parked?: ResumableSession;
  /** The `protect` rule that spares it. */
  rule?: string;
  /** In the explorer: the figures of its job or session. */
  trend?: NamedTrend;
  subagent?: { id: string; transcript: string };
}

type Shown = Group | Entry | ProcessEntry;

export function subjectOf(entry: Shown, group: Group): Subject {
  const { label, actions, targets } = entry;
  return {
    label,
    details: detailsOf(entry),
    tooltip: detailsOf(entry, { isSteady: true }),
    actions,
    targets,
    ...particularsOf(entry, group),
  };
}

/** For a row that stands for nothing in the overview, such as a warning. */
export const plainSubject = (label: string, details: string): Subject => ({
  label,
  details,
  tooltip: details,
  actions: [],
  targets: [],
});

const identityOf = ({ pid, start }: Identity): Identity => ({ pid, start });

const rootsOf = (jobs: Group['jobs']): Identity[] =>
  jobs.flatMap(({ processes: [root] }) => (root ? identityOf(root.process) : []));

function particularsOf(entry: Shown, { session }: Group): Partial<Subject> {
  switch (entry.kind) {
    case 'session':
    case 'no-session':
    case 'protected': {
      const ids = new Set(entry.orphans.map(({ id }) => id));
      return { session, orphans: entry.orphans, roots: rootsOf(entry.jobs.filter(({ id }) => ids.has(id))) };
    }
    case 'parked':
      return { parked: entry.parked };
    case 'job':
    case 'process': {
      const { tree, rule, isOwner } = entry;
      const program = identityOf(entry.kind === 'job' ? entry.program : entry.process);
      const roots = entry.kind === 'job' ? rootsOf([entry]) : [program];
      return {
        program,
        roots: entry.actions.includes('kill') ? roots : [],
        tree,
        rule,
        session: isOwner ? session : undefined,
      };
    }
    case 'copies':
      return { roots: entry.actions.includes('kill') ? rootsOf(entry.children) : [], tree: entry.tree };
    case 'subagent':
      return { subagent: { id: entry.id, transcript: entry.subagent.transcript } };
    case 'held':
      return { held: entry.held, rule: entry.held.rule };
    case 'rule':
      return { rule: entry.rule };
  }
}
