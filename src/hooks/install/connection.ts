// The two ways in which a file holds our hooks: as entries among an agent's settings, or as a script that is all ours.
import type { HookedAgent } from '../../agents/types';
import { tryReadText } from '../../files/read';
import type { HookGroups } from '../table';
import { addEntries, emptyContainers, findEntries, hasEntries, removeEntries } from './merge';
import { parseSettings, readSettings, type AgentSettings } from './settings-file';

/** Each function but `read` takes text that is not blank. */
export interface Connection {
  /** Undefined where there is no file. Throws an InputError where it must not be edited. */
  read(): string | undefined;
  /** The text of a file with nothing in it. */
  bare: string;
  settingsIn(text: string): AgentSettings;
  hasHooks(text: string): boolean;
  isCurrent(text: string): boolean;
  /** What `remove` must keep to give this text back. */
  keptIn(text: string): string[];
  add(text: string, kept: readonly string[]): string;
  remove(text: string, kept: readonly string[]): string;
}

export function connectionOf({ hooks }: HookedAgent, file: string, groups: HookGroups): Connection {
  const script = hooks.script?.(groups);
  if (script !== undefined) {
    return {
      read: () => tryReadText(file),
      bare: '',
      settingsIn: () => ({}),
      hasHooks: (text) => text.includes('orphan-reaper-hook'),
      isCurrent: (text) => text === script,
      keptIn: () => [],
      add: () => script,
      remove: () => '',
    };
  }
  return {
    read: () => readSettings(file, Object.keys(groups)),
    bare: `${JSON.stringify(hooks.newSettings ?? {}, undefined, 2)}\n`,
    settingsIn: parseSettings,
    hasHooks: (text) => findEntries(text).length > 0,
    isCurrent: (text) => hasEntries(text, groups),
    keptIn: emptyContainers,
    add: (text, kept) => addEntries(removeEntries(text, kept), groups),
    remove: removeEntries,
  };
}
