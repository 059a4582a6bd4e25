import type { Command } from 'commander';
import type { KillPlan } from '../../api/presenting';
import { cleanText } from '../../text/clean';
import { followCourse, type AskingOptions } from '../ending';
import { reporting } from '../output';
import { reaper } from '../reaper';
import { sizeOf } from '../render-plan';

export function register(program: Command): void {
  reporting(
    program,
    'clear',
    'park or end all that works in a folder, as before "git worktree remove"; deletes no file',
  )
    .argument('<folder>', 'it may have been deleted already')
    .option('--dry-run', 'only show what would be parked and ended')
    .option('-y, --yes', 'do not ask')
    .action(async (given: string, options: AskingOptions) => {
      const { folder, targets, passedOver } = await reaper.tools.chooseToClear(given);
      const shown = cleanText(folder);
      const none = passedOver.length > 0 ? `Nothing else works in ${shown}.` : `Nothing works in ${shown}.`;
      const describe = (plan: KillPlan) => `clear ${shown} of ${sizeOf(plan)}`;
      await followCourse({ targets, passedOver, none, describe, reason: `Its folder, ${shown}, was cleared` }, options);
    });
}
