// What an agent supplies about a conversation: what it is doing, what it has spent, and how to bring it back.
import type { Fields } from '../text/fields';
import type { CountRow } from './transcripts/reading';

/** `waiting`: in the middle of a turn, for a permission or an answer. */
export type Phase = 'idle' | 'working' | 'waiting';

/** How to read the file in which an agent stores a conversation. */
export interface AgentTranscript {
  /** Undefined until it is stored. */
  fileOf(id: string, home: string, workspace?: string): string | undefined;
  /** What a row says of the main agent. `prompted` begins a turn. */
  phaseAfter(row: Fields): Phase | 'prompted' | undefined;
  titleIn?(row: Fields): string | undefined;
  /** For an agent that keeps titles in another file. */
  titleOf?(id: string, home: string): Promise<string | undefined>;
  /** Counts the main agent's own requests. */
  counterFor?(id: string): CountRow;
  /** A row that arranges for a later turn, or cancels that. `until` is Infinity for one that repeats. */
  alarmIn?(row: Fields): { id: string; until: number } | undefined;
}

/** Options that are not named here are not carried over, so a prompt never is. */
export interface AgentResuming {
  /** What comes before the options. */
  argumentsFor(id: string): string[];
  /** Options by what follows them: nothing, one word, or every word up to the next option. */
  switches: RegExp;
  valued: RegExp;
  lists?: RegExp;
  /** Options for the first start alone, with one word that may follow: a prompt, or which conversation to open. */
  firstOnly: RegExp;
  /** Matches the arguments with which it can be steered from elsewhere. */
  remote?: RegExp;
  /** For an agent that has no `transcript`: matches the ids that its hooks give only to stored conversations. */
  storedId?: RegExp;
}
