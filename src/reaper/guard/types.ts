// A command is never run. Each program that could lead to a kill is imitated on our own process table.
import type { ParsedScript } from 'unbash';
import type { ProcessInfo, TcpSocket } from '../../platform/types';
import type { Table } from '../judge/table';

export interface Text {
  text: string;
  /** It comes from a search for processes, so a PID in it is nobody's deliberate choice. */
  isFound?: boolean;
}

export interface Machine {
  table: Table;
  /** Without the hook that asks, which will have gone. */
  processes: readonly ProcessInfo[];
  sockets: readonly TcpSocket[];
}

export interface Call {
  args: string[];
  /** Undefined where it is not known. */
  input?: string;
  machine: Machine;
  /** Notes whom it would signal. */
  hit(processes: readonly ProcessInfo[]): void;
}

/** Gives what the program would print, or undefined where that cannot be worked out. It may throw for that too. */
export type Tool = (call: Call) => string | undefined;

export interface Hit {
  info: ProcessInfo;
  /** By a number that the command spells out. */
  isLiteral: boolean;
}

/** Each is absent where it is not known. */
export interface Result {
  output?: Text;
  isSuccess?: boolean;
}

/** Consumed by `read`. */
export interface Input {
  rest?: Text;
}

export interface Shell extends Scope {
  machine: Machine;
  hits: Hit[];
  /** Something unknown was asked about a process that was found, so what follows may be meant for only some of them. */
  isInDoubt: boolean;
  runScript(script: string, input: Input, parameters?: (Text | undefined)[]): Result;
}

export interface Scope {
  variables: Map<string, Text | undefined>;
  /** What a substitution's script would print. */
  capture(script: ParsedScript): Text | undefined;
}
