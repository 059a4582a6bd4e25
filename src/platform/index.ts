import { createLinuxPlatform, isProcUsable } from './linux/index';
import type { Platform } from './types';

/** The back end for this machine. The others are never evaluated. */
export function createPlatform(): Platform {
  if (process.platform === 'linux' && isProcUsable()) return createLinuxPlatform();
  let loading: Promise<Platform> | undefined;
  const loaded = (): Promise<Platform> => (loading ??= load());
  return {
    list: async () => (await loaded()).list(),
    inspectOrigin: async (processes, variables) => (await loaded()).inspectOrigin(processes, variables),
    inspectActivity: async (trees) => (await loaded()).inspectActivity(trees),
    inspectListeners: async (trees) => (await loaded()).inspectListeners(trees),
    inspectAttachments: async (processes) => (await loaded()).inspectAttachments(processes),
    inspectUsage: async (processes) => (await loaded()).inspectUsage(processes),
    areRunning: async (identities) => (await loaded()).areRunning(identities),
    signal: async (targets, signal) => (await loaded()).signal(targets, signal),
    diagnose: async () => (await loaded()).diagnose(),
  };
}

async function load(): Promise<Platform> {
  if (process.platform === 'win32') return (await import('./windows/index')).createWindowsPlatform();
  if (process.platform === 'darwin') return (await import('./darwin/index')).createDarwinPlatform();
  return (await import('./portable/index')).createPortablePlatform();
}
