// The History view's rows, worded. This runs in the worker.
import { portsOf, type HistoryRow } from '../../api/presenting';
import type { HistoryEntry } from '../../store/history';
import { cleanText, shorten } from '../../text/clean';
import { count, formatBytes, formatListener } from '../../text/format';
import type { Icon } from '../tree/node';
import { atMost, bullets, dotted, folderName, lines } from '../ui/words';
import type { Rerun } from './rerun';

export interface Fact {
  id: string;
  label: string;
  description?: string;
  icon: Icon;
}

export interface HistoryItem extends Fact {
  /** The rows below it, each short enough to begin with what matters in a narrow view. */
  facts: Fact[];
  details: string;
  /** Absent where there is no command, or where it may still run. */
  rerun?: Rerun;
}

const WARNING = { codicon: 'warning', color: 'list.warningForeground' };
/** `note` is for the row, and `by` begins a sentence that ends with who did it. */
const OUTCOMES: Partial<Record<string, { note?: string; by: string; icon: Icon }>> = {
  killed: { by: 'Ended by', icon: { codicon: 'check' } },
  gone: { note: 'exited first', by: 'Exited before it could be ended by', icon: { codicon: 'check' } },
  skipped: { note: 'spared', by: 'Spared, although chosen by', icon: { codicon: 'shield' } },
  denied: { note: 'not allowed', by: 'The system refused to have it ended by', icon: WARNING },
  survived: { note: 'survived', by: 'Outlived being killed by', icon: WARNING },
  refused: { note: 'kill refused', by: 'Its command was refused by', icon: { codicon: 'shield' } },
  asked: { note: 'kill held', by: 'Its command was put to you by', icon: { codicon: 'shield' } },
  unconfirmed: { note: 'unconfirmed', by: 'Interrupted while being ended by', icon: WARNING },
};
const MAX_PROCESSES = 30;

export function itemOf(row: HistoryRow, now: Date): HistoryItem {
  const { id, name, cwd, command, reasons, entries } = row;
  const at = new Date(row.at);
  const outcome = OUTCOMES[row.kind !== 'subagent' && row.outcome === 'stopped' ? 'killed' : row.outcome] ?? {
    note: row.outcome,
    by: 'By',
    icon: { codicon: 'robot' },
  };
  const cause = `${outcome.by} ${row.by}`;
  const ports = atMost(portsOf(row.listens).map(formatListener), 10).join(' ');
  const memory = row.memoryBytes > 0 && formatBytes(row.memoryBytes);
  const size = entries.length > 1 ? count(entries.length, 'process', 'processes') : describeEntry(entries[0]);
  const freed = dotted(memory && `Freed ${memory}`, size);

  const fact = (codicon: string, label?: string, description?: string) =>
    label ? [{ label, description, icon: { codicon } }] : [];
  const facts = [
    ...fact('account', cause),
    // The last reason is the one that decided.
    ...reasons.toReversed().flatMap((reason) => fact('info', reason)),
    ...fact('folder', cwd && folderName(cwd), cwd),
    ...fact('plug', ports),
    ...fact('dashboard', freed),
    ...fact('terminal', command),
    ...fact('calendar', at.toLocaleString()),
  ];
  const members = entries.length > 1 ? entries.map(describeMember) : [];
  return {
    id,
    label: name,
    description: dotted(outcome.note, formatWhen(at, now), ports, memory, cwd && folderName(cwd), `by ${row.by}`),
    icon: outcome.icon,
    facts: facts.map((each, index) => ({ ...each, id: `${id}/${index}` })),
    details: lines(
      dotted(name, row.kind === 'subagent' && row.outcome),
      `${cause}, ${at.toLocaleString()}`,
      ...bullets(reasons),
      '',
      freed,
      ports !== '' && `Listened on ${ports}`,
      cwd !== undefined && `Folder: ${cwd}`,
      command ? `Command: ${command}` : undefined,
      ...(members.length > 0 ? ['', ...atMost(members, MAX_PROCESSES)] : []),
    ),
    rerun: rerunOf(row),
  };
}

function rerunOf(row: HistoryRow): Rerun | undefined {
  const { name, command, cwd, isTitle, isFolderUnsure, outcome } = row;
  const [root] = row.entries;
  if (!command || root?.kind !== 'process' || !['killed', 'gone', 'unconfirmed'].includes(outcome)) return undefined;
  return { name, command, cwd, isTitle, isFolderUnsure, hasQuotes: root.job !== undefined };
}

function describeEntry(entry?: HistoryEntry): string | undefined {
  if (entry?.kind !== 'subagent') return entry?.kind === 'process' ? `PID ${entry.pid}` : undefined;
  return dotted(`Subagent ${cleanText(entry.id)}`, entry.tokens !== undefined && count(entry.tokens, 'token'));
}

function describeMember(entry: HistoryEntry): string {
  const head = dotted(describeEntry(entry), OUTCOMES[entry.outcome]?.note);
  return `${head}: ${shorten(cleanText(entry.kind === 'process' ? entry.command : entry.name), 120)}`;
}

/** The time for today, and the date for any other day. Unlike "5m ago", it needs no redrawing. */
const formatWhen = (at: Date, now: Date): string =>
  at.toDateString() === now.toDateString()
    ? at.toLocaleTimeString(undefined, { timeStyle: 'short' })
    : at.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
