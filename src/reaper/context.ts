import { createPlatform } from '../platform/index';
import type { Platform } from '../platform/types';
import { resolvePaths, type Paths } from '../store/paths';

/** What every operation works on. A long-lived caller keeps one, since the platform holds the caches. */
export interface Context {
  platform: Platform;
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

export const createContext = (env: NodeJS.ProcessEnv = process.env): Context => ({
  platform: createPlatform(),
  paths: resolvePaths(env),
  env,
});
