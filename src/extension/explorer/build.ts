// The overview as the explorer's table. This runs in the worker.
import {
  nameStanding,
  nameState,
  type Group,
  type HeldEntry,
  type JobEntry,
  type Overview,
  type ProcessEntry,
  type Standing,
} from '../../api/presenting';
import { subjectOf, type Subject } from '../ui/subject';
import { formatAge } from '../ui/words';
import { figureCells, folderCell } from './cells';
import type { Action, Group as GroupRow, Row } from './table';
import type { Trends } from './trends';

export interface Built {
  groups: GroupRow[];
  /** Lazy, since few rows are ever selected. */
  subjects: Map<string, () => Subject>;
}

/** The most urgent has the lowest rank, which is how the column sorts. */
const STANDINGS: Record<Standing, { rank: number; tone: Row['tone'] }> = {
  zombie: { rank: 0, tone: 'urgent' },
  review: { rank: 2, tone: 'doubtful' },
  kept: { rank: 3, tone: 'plain' },
  running: { rank: 4, tone: 'plain' },
  protected: { rank: 5, tone: 'plain' },
};

export function buildTable(overview: Overview, trends: Trends): Built {
  const built: Built = { groups: [], subjects: new Map() };
  for (const group of overview.groups) {
    const processes = group.jobs.flatMap((job) => job.processes).filter(({ isRepeat }) => !isRepeat);
    if (processes.length + group.held.length === 0 && !group.session) continue;
    built.groups.push({
      ...groupRow(group),
      processes: [
        ...processes.map((entry) => processRow(entry, group)),
        ...group.held.map((entry) => heldRow(entry, group)),
      ],
      trend: [...(trends.get(group.id) ?? [])],
    });
    const add = (entry: Group | ProcessEntry | HeldEntry, { id, label }: Group | JobEntry | HeldEntry) =>
      built.subjects.set(entry.id, () => ({
        ...subjectOf(entry, group),
        trend: { name: label, samples: [...(trends.get(id) ?? [])] },
      }));
    for (const entry of [group, ...group.held]) add(entry, entry);
    for (const job of group.jobs) for (const entry of job.processes) if (!entry.isRepeat) add(entry, job);
  }
  return built;
}

/** The explorer has no rows for subagents and parked sessions. */
const actionsOf = ({ actions }: Group | ProcessEntry | HeldEntry): Action[] =>
  actions.filter((action) => action !== 'openTranscript' && action !== 'stopSubagent' && action !== 'dismiss');

function groupRow(group: Group): Row {
  const { id, label, session, figures } = group;
  return {
    id,
    cells: {
      name: { text: label },
      session: session && { text: session.label },
      verdict: session && {
        text: session.idleMs === undefined ? nameState(session) : `idle ${formatAge(session.idleMs)}`,
      },
      ...figureCells(figures),
      folder: folderCell(session?.workspace),
    },
    tone: session?.state === 'crashed' ? 'urgent' : 'plain',
    ports: figures.ports,
    keywords: session ? `${session.workspace ?? ''}/` : '',
    actions: actionsOf(group),
  };
}

function processRow(entry: ProcessEntry, group: Group): Row {
  const { id, label, figures, standing, dueAt } = entry;
  const { pid, command, cwd, isWrapper } = entry.process;
  const { rank, tone } = STANDINGS[standing];
  return {
    id,
    cells: {
      name: { text: label },
      pid: { text: String(pid), value: pid },
      session: group.session && { text: group.label },
      verdict: { text: nameStanding(entry), value: dueAt === undefined ? rank : rank + 1 },
      ...figureCells(figures),
      folder: folderCell(cwd),
    },
    tone: tone === 'plain' && isWrapper ? 'quiet' : tone,
    ports: figures.ports,
    keywords: `${command}\n${cwd ?? ''}/`,
    actions: actionsOf(entry),
  };
}

function heldRow(entry: HeldEntry, group: Group): Row {
  const { id, label, figures, standing, held } = entry;
  const { rank, tone } = STANDINGS[standing];
  return {
    id,
    cells: {
      name: { text: label },
      pid: { text: held.kind, value: 0 },
      session: group.session && { text: group.label },
      verdict: { text: nameStanding(entry), value: rank },
      ...figureCells(figures),
      folder: folderCell(held.cwd),
    },
    tone,
    ports: figures.ports,
    keywords: `${held.label} ${held.command ?? ''}\n${held.cwd ?? ''}/`,
    actions: actionsOf(entry),
  };
}
