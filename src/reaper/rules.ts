import fs from 'node:fs';
import os from 'node:os';
import type { Config } from '../store/config';
import type { Rules } from './judge/types';
import { normalize } from './programs/invocation';
import { allowMatcher, dependsOnPlace, namesakeMatcher, protectMatcher } from './programs/patterns';
import type { Files } from './programs/places';

type Surroundings = Pick<Rules, 'scope' | 'files'> & Partial<Pick<Rules, 'minAge' | 'configuredIn'>>;

export const rulesOf = (
  config: Config,
  { minAge = config.minAge, scope, files, configuredIn = () => undefined }: Surroundings,
): Rules => ({
  minAge,
  reapDetached: config.reapDetached,
  reapLeftoversAfter: config.reapLeftoversAfter,
  protect: protectMatcher(config.protect, files),
  allow: allowMatcher(config.allow, files),
  hasPaths: [...config.protect, ...config.allow].some(dependsOnPlace),
  namesake: namesakeMatcher([...config.protect, ...config.allow], files),
  files,
  configuredIn,
  scope: scope === '' ? undefined : scope,
});

/** This machine's files, each asked about once. */
export function localFiles(): Files {
  const known = new Map<string, string | undefined>();
  return {
    home: os.homedir(),
    realPath(file) {
      try {
        if (!known.has(file)) {
          known.set(file, fs.existsSync(file) ? normalize(fs.realpathSync.native(file)) : undefined);
        }
      } catch {
        // It has gone meanwhile.
      }
      return known.get(file);
    },
  };
}

/** For a snapshot file, whose paths are another machine's: all exist, and none is a link. */
export const recordedFiles = (): Files => ({ home: os.homedir(), realPath: (file) => file });
