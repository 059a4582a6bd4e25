import { messageOf } from '../../text/errors';
import type { Platform } from '../types';
import { loadApi } from './api';
import { createFallbackPlatform } from './fallback';
import { createNativePlatform } from './native';

/** The addon is loaded by the first call, not here. */
export function createWindowsPlatform(): Platform {
  let chosen: Platform | undefined;
  const backEnd = (): Platform => (chosen ??= choose());
  return {
    list: () => backEnd().list(),
    inspectOrigin: (processes, variables) => backEnd().inspectOrigin(processes, variables),
    inspectActivity: (trees) => backEnd().inspectActivity(trees),
    areRunning: (identities) => backEnd().areRunning(identities),
    signal: (targets, signal) => backEnd().signal(targets, signal),
    diagnose: () => backEnd().diagnose(),
  };
}

function choose(): Platform {
  try {
    return createNativePlatform(loadApi());
  } catch (error) {
    return createFallbackPlatform(`It did not load: ${messageOf(error).split('\n', 1)[0] ?? ''}`);
  }
}
