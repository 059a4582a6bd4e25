// What the extension and the command line need of the reaper beyond its public surface.
import type { Context } from '../reaper/context';
import { lazily } from './lazily';

export type Tools = ReturnType<typeof createTools>;

export const createTools = (context: Context) => ({
  ...lazily(context, () => import('../reaper/kill/select'), 'select'),
  ...lazily(context, () => import('../reaper/parking/choose'), 'chooseToPark'),
  ...lazily(
    context,
    () => import('../reaper/parking/resume'),
    'listResumable',
    'findResumption',
    'runResumption',
    'dismiss',
  ),
  ...lazily(context, () => import('../reaper/runaways/index'), 'findRunaways', 'claimRunaway'),
  ...lazily(context, () => import('../reaper/ports'), 'portsInUse', 'listenersOn'),
  ...lazily(context, () => import('../reaper/held/index'), 'heldCalled', 'setKept'),
  ...lazily(context, () => import('../reaper/clear'), 'chooseToClear'),
  ...lazily(context, () => import('../reaper/leftovers/keep'), 'keep', 'unkeep'),
  ...lazily(context, () => import('../reaper/leftovers/notice'), 'claimLeftovers'),
  ...lazily(context, () => import('../reaper/rule-preview'), 'nameJobs', 'previewRules'),
  ...lazily(
    context,
    () => import('../reaper/subagents/list'),
    'listSubagents',
    'listSpending',
    'readTranscript',
    'claimNotice',
  ),
  ...lazily(context, () => import('../reaper/subagents/limits'), 'currentContract'),
  ...lazily(context, () => import('../reaper/window'), 'openWindow', 'noteTerminals', 'closeWindow', 'lineageOf'),
  ...lazily(context, () => import('../reaper/sweep'), 'sinceLastSweep'),
  ...lazily(context, () => import('../reaper/run/index'), 'runCommand'),
  ...lazily(context, () => import('../reaper/snapshot/index'), 'takeSnapshot', 'scanSnapshot'),
  ...lazily(context, () => import('../reaper/diagnose'), 'diagnose'),
  ...lazily(context, () => import('../reaper/self-test/index'), 'selfTest'),
});
