// Whether an agent is connected, and the words for that. The editor's own thread loads this, so it imports nothing.
export interface HooksStatus {
  agent: string;
  label: string;
  /** Of the hooks in its settings. Installing again mends `outdated`. */
  state: 'connected' | 'outdated' | 'absent' | 'unreadable';
  /** The agent's folder exists. */
  isPresent: boolean;
  /** Our plugin is enabled, which does the same without them. */
  hasPlugin: boolean;
  settingsFile: string;
  installedBy?: 'cli' | 'extension';
  problems: string[];
  /** What to tell the person after installing or uninstalling. */
  nextStep?: string;
}

export const isConnected = ({ state, hasPlugin }: HooksStatus): boolean =>
  hasPlugin || state === 'connected' || state === 'outdated';

export function describeStatus({ state, hasPlugin, isPresent }: HooksStatus): string {
  if (state !== 'absent') return state;
  if (hasPlugin) return 'connected through the plugin';
  return isPresent ? 'not connected' : 'not found';
}
