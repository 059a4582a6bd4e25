// The contract between the worker, which builds the table, the extension host and the page. It imports nothing.

export type Action =
  | 'explain'
  | 'copyDetails'
  | 'showTerminal'
  | 'keep'
  | 'unkeep'
  | 'protect'
  | 'unprotect'
  | 'alwaysReap'
  | 'kill'
  | 'killSessionOrphans'
  | 'park'
  | 'resume'
  | 'endSession';

export type Column = 'name' | 'pid' | 'session' | 'verdict' | 'ports' | 'memory' | 'cpu' | 'age' | 'folder';

export interface Cell {
  text: string;
  /** What it sorts by, where that is not its text. */
  value?: number;
  /** All of it, where the text is a short form. */
  title?: string;
}

export interface Row {
  /** The same in every scan, which is what keeps the selection. */
  id: string;
  /** A cell is absent where the fact is unknown. */
  cells: Partial<Record<Column, Cell>>;
  tone: 'urgent' | 'doubtful' | 'plain' | 'quiet';
  ports: number[];
  /** What the filter searches besides the cells: the command and the whole folder. */
  keywords: string;
  actions: Action[];
}

export interface Sample {
  /** Milliseconds since the epoch. */
  at: number;
  memoryBytes?: number;
  cpuPercent?: number;
}

export interface NamedTrend {
  name: string;
  /** Oldest first. */
  samples: Sample[];
}

/** A session, or the processes of no known session. */
export interface Group extends Row {
  processes: Row[];
  /** Oldest first. */
  trend: Sample[];
}

export type Table = { groups: Group[]; at: number; warnings: string[] } | { error: string };

export type ToPage =
  /** The JSON of a `Table`, which the extension host passes on unparsed. */
  { type: 'table'; json: string } | { type: 'details'; id: string; text: string; trend?: NamedTrend };

export interface Chosen {
  ids: string[];
  /** It is the one row that the person is looking at, so ending it may need no question. */
  isInPlainSight?: boolean;
}

export type FromPage =
  { type: 'ready' } | { type: 'details'; id: string } | { type: 'act'; action: Action; chosen: Chosen };
