import type { Config } from '../store/config';
import type { Rules } from './judge/types';
import { allowMatcher, protectMatcher } from './programs/patterns';

export const rulesOf = (
  config: Config,
  { minAge = config.minAge, scope }: { minAge?: number; scope?: string } = {},
): Rules => ({
  minAge,
  reapDetached: config.reapDetached,
  protect: protectMatcher(config.protect),
  allow: allowMatcher(config.allow),
  scope: scope === '' ? undefined : scope,
});
