import type { Capabilities, PlatformName } from './types';

/** What the rules may know of a system, apart from its processes. */
export const CAPABILITIES: Readonly<Record<PlatformName, Capabilities>> = {
  linux: { adoptsOrphans: true, hasContainers: true },
  darwin: { adoptsOrphans: true, hidesEnvironments: true },
  win32: { namesPipeCreators: true, hasJobObjects: true, hasGitBash: true, hasWindowsQuoting: true },
};
