import type { TargetKind } from '../target';
import { findHeld } from './held';
import type { Kind } from './kind';
import { findPark } from './park';
import { findProcess } from './process';
import { findSession } from './session';
import { findSubagent } from './subagent';

export const KINDS: Record<TargetKind, Kind> = {
  process: findProcess,
  session: findSession,
  park: findPark,
  subagent: findSubagent,
  container: findHeld('container'),
  tmux: findHeld('tmux'),
  pm2: findHeld('pm2'),
};
