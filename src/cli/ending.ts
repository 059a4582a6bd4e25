// The common course of the commands that always ask: show the plan, or ask, end and tell.
import { isFailure, type Ask, type Ending, type KillPlan, type Target } from '../api/presenting';
import { InputError } from '../text/errors';
import { present, printWarnings, type JsonOption } from './output';
import { reaper } from './reaper';
import { renderPlan } from './render-plan';
import { renderEnding } from './render-results';

export interface AskingOptions extends JsonOption {
  dryRun?: boolean;
  yes?: boolean;
}

export interface Course {
  targets: Target[];
  /** A sentence for each thing that fits, and stays. */
  passedOver: string[];
  /** What to say where there are no targets. */
  none: string;
  /** Completes "Would ...", and with a capital is the question. */
  describe(plan: KillPlan): string;
  reason?: string;
}

/** Resolves to what was done, or to undefined where nothing was. */
export async function followCourse(course: Course, options: AskingOptions): Promise<Ending | undefined> {
  const { targets, passedOver, none, reason } = course;
  const withPassed = (plan: KillPlan): KillPlan => ({ ...plan, passedOver: [...passedOver, ...plan.passedOver] });
  if (options.dryRun || targets.length === 0) {
    const plan = withPassed(await reaper.plan(targets));
    present(options, { dryRun: options.dryRun ?? false, results: [], ...plan, warnings: [] }, () => [
      ...renderPlan(plan),
      targets.length > 0 ? `Would ${course.describe(plan)}.` : none,
    ]);
    return undefined;
  }
  const { canAsk, confirm } = await import('./prompts');
  if (!options.yes && !canAsk()) {
    throw new InputError('There is no terminal to ask on. Use --yes, or --dry-run to look first');
  }
  const ask: Ask = (plan, isAgain) =>
    confirm(
      [
        ...(isAgain ? ['That has changed meanwhile, so nothing was ended yet.', ''] : []),
        ...renderPlan(withPassed(plan)),
      ],
      `${course.describe(plan).replace(/^./, (first) => first.toUpperCase())}?`,
    );
  const ending = await reaper.end(targets, { ask: options.yes ? undefined : ask, reason, tell: printWarnings });
  const { isDeclined, results, warnings } = ending;
  printWarnings(warnings);
  present(options, { dryRun: false, results, targets: ending.targets, passedOver, warnings }, () =>
    isDeclined ? ['Nothing was ended.'] : [...renderEnding(ending), ...passedOver],
  );
  if (results.some(isFailure) || ending.targets.some((target) => target.isFailure)) process.exitCode = 1;
  return isDeclined ? undefined : ending;
}
