// The rows below a group. Their text leaves out what changes from scan to scan, since a redraw closes a row's tooltip.
import {
  formatPorts,
  nameStanding,
  type CopiesEntry,
  type Entry,
  type Group,
  type HeldEntry,
  type HeldKind,
  type JobEntry,
  type Standing,
} from '../../api/presenting';
import { subjectOf } from '../ui/subject';
import { dotted, formatSteadyAge } from '../ui/words';
import type { Icon, Look, Node } from './node';
import { subagentLook } from './subagent-nodes';

const PLAIN: Icon = { codicon: 'circle-small-filled', color: 'descriptionForeground' };
const LATER: Icon = { codicon: 'watch', color: 'list.errorForeground' };
export const ICONS: Record<Standing, Icon> = {
  zombie: { codicon: 'flame', color: 'list.errorForeground' },
  review: { codicon: 'question', color: 'list.warningForeground' },
  kept: { codicon: 'pinned' },
  running: PLAIN,
  protected: { codicon: 'shield' },
};

export function entryNode(entry: Entry, group: Group, parent?: Entry): Node {
  return {
    id: `${group.id}/${entry.id}`,
    label: entry.label,
    actions: entry.actions,
    children: entry.children.map((child) => entryNode(child, group, entry)),
    subject: () => subjectOf(entry, group),
    ...lookOf(entry, group, parent),
  };
}

function lookOf(entry: Entry, group: Group, parent?: Entry): Look {
  switch (entry.kind) {
    case 'job':
      return parent?.kind === 'job' ? innerJobLook(entry, group) : jobLook(entry, group);
    case 'copies':
      return { description: stateOf(entry), icon: iconOf(entry), figures: entry.figures };
    case 'subagent':
      return subagentLook(entry, group);
    case 'held':
      return heldLook(entry, group);
    case 'rule':
      return { description: 'not running', icon: { ...ICONS.protected, color: 'descriptionForeground' }, summary: '' };
  }
}

/** What a job's program runs. The job's own row says how they all stand. */
function innerJobLook({ figures, program, standing, isOwner }: JobEntry, { session }: Group): Look {
  return {
    lead: formatPorts(figures.ports, 2),
    description: dotted(formatSteadyAge(figures.ageMs), `PID ${program.pid}`),
    icon: standing === 'protected' ? ICONS.protected : PLAIN,
    figures,
    // The extension host is the editor itself, and nothing can be done about it here.
    programBytes: isOwner && session?.kind === 'window' ? undefined : program.memoryBytes,
  };
}

function jobLook(job: JobEntry, group: Group): Look {
  const look = innerJobLook(job, group);
  const isNews = job.standing !== 'running' && job.standing !== group.standing;
  return {
    ...look,
    description: dotted(isNews && stateOf(job), look.description),
    icon: iconOf(job),
    summary: summaryOf(job, group),
  };
}

const HELD_ICONS: Record<HeldKind, Icon> = {
  container: { codicon: 'package' },
  tmux: { codicon: 'terminal-tmux' },
  pm2: { codicon: 'server-process' },
};

function heldLook(entry: HeldEntry, group: Group): Look {
  const { held, standing, figures } = entry;
  return {
    lead: formatPorts(figures.ports, 2),
    description: dotted(held.label, standing !== 'running' && nameStanding(entry), formatSteadyAge(figures.ageMs)),
    icon: standing === 'running' ? HELD_ICONS[held.kind] : ICONS[standing],
    figures,
    summary: summaryOf({ ...entry, rule: held.rule }, group),
  };
}

const stateOf = (entry: JobEntry | CopiesEntry): string => dotted(nameStanding(entry), entry.condition);

const iconOf = ({ standing, dueAt }: JobEntry | CopiesEntry): Icon => (dueAt ? LATER : ICONS[standing]);

/** Quick picks offer the listed jobs, and each protected one once. */
function summaryOf(
  { standing, reasons, rule }: Pick<JobEntry, 'standing' | 'reasons' | 'rule'>,
  group: Group,
): string | undefined {
  if (group.kind === 'protected') return `Rule: ${rule}`;
  if (standing === 'running' || standing === 'protected') return undefined;
  // The last reason is the one that decides, and a quick pick cuts the line short.
  return dotted(group.session && group.label, ...reasons.toReversed());
}
