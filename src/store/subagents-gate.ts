// Hooks that fire on every tool call test these two empty files in the shell, and start Node only if there may be work.
import fs from 'node:fs';
import path from 'node:path';
import { changedAt } from '../files/read';
import { touch } from '../files/write';
import type { Paths } from './paths';

export const subagentsState = (paths: Paths, ...names: string[]): string =>
  path.join(paths.state, 'subagents', ...names);

export const gateFiles = (paths: Paths) => ({
  /** Exists while a limit is configured or a stop is in force. */
  armed: subagentsState(paths, 'armed'),
  /** As old as the last look at the config. A newer config may have gained a limit. */
  checked: subagentsState(paths, 'checked'),
});

export const isArmed = (paths: Paths): boolean => fs.existsSync(gateFiles(paths).armed);

export const isConfigUnchecked = (paths: Paths): boolean =>
  (changedAt(paths.config) ?? -1) > (changedAt(gateFiles(paths).checked) ?? -1);

export const isGateOpen = (paths: Paths): boolean => isArmed(paths) || isConfigUnchecked(paths);

export const arm = (paths: Paths): void => touch(gateFiles(paths).armed);

/** `isNeeded` is asked again after disarming, so that a stop which was marked meanwhile is not lost. */
export function updateGate(paths: Paths, isNeeded: () => boolean): void {
  const { armed, checked } = gateFiles(paths);
  touch(checked);
  if (!isNeeded()) fs.rmSync(armed, { force: true });
  if (isNeeded()) arm(paths);
}
