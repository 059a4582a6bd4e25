import type { PlatformName, ProcessInfo } from '../types';

/** What differs between the systems that are read through ps and lsof. */
export interface Dialect {
  platform: PlatformName;
  ps: string;
  lsof: string;
  /** What this system's lsof needs besides. */
  lsofFlags?: readonly string[];
  /** The ps flag that appends each process's environment to its command. */
  environmentFlag: string;
  /** Undoes the escaping in ps's text. */
  decode(text: string): string;
  /** Cuts from a command what is not part of it. `program` is ps's `comm`. */
  cleanCommand(command: string, program: string): string;
  /** The variables that `findServices` needs. */
  serviceVariables: readonly string[];
  /** Asks the service manager, and returns what names a process's manager. Rejects when it cannot tell. */
  findServices(): Promise<ServiceOf>;
  /** How `doctor` describes `findServices`. */
  serviceSource: string;
}

export type ServiceOf = (info: ProcessInfo, env: Readonly<Record<string, string>>) => string | undefined;
