import type { Command } from 'commander';
import type { KillPlan } from '../../api';
import type { ParkSelection } from '../../api/presenting';
import { count, formatBytes } from '../../text/format';
import { durationArgument, sizeArgument } from '../arguments';
import { followCourse, type AskingOptions } from '../ending';
import { print, reporting } from '../output';
import { reaper } from '../reaper';
import { sizeOf } from '../render-plan';

export function register(program: Command): void {
  reporting(program, 'park', 'end sessions so that they can be resumed; alone, offer all that are idle')
    .argument('[name...]', 'names from "orphan-reaper sessions"')
    .option('--idle <duration>', 'those that have been idle for this long, such as 2h', durationArgument)
    .option('--free <size>', 'the longest idle first, until this much is freed, such as 2G', sizeArgument)
    .option('--dry-run', 'only show what would be parked')
    .option('-y, --yes', 'do not ask')
    .action(async (names: string[], options: AskingOptions & ParkSelection) => {
      const { idle, free } = options;
      const { targets, passedOver, memoryBytes } = await reaper.tools.chooseToPark({ names, idle, free });
      if (free !== undefined && memoryBytes < free && targets.length > 0) {
        passedOver.push(`The idle sessions hold ${formatBytes(memoryBytes)}, which is less than ${formatBytes(free)}.`);
      }
      const describe = (plan: KillPlan) => `park ${count(plan.targets.length, 'session')}: ${sizeOf(plan)}`;
      const ending = await followCourse({ targets, passedOver, none: 'Nothing to park.', describe }, options);
      if (!options.json && ending?.targets.some(({ canResume }) => canResume)) {
        print('Bring one back with "orphan-reaper resume".');
      }
      if (names.length > 0 && passedOver.length > 0 && (idle ?? free) === undefined) process.exitCode = 1;
    });
}
