import type { Command } from 'commander';
import { createContext, type Context } from '../../reaper/context';
import type { Choice, ChosenKill } from '../../reaper/kill/chosen';
import type { Selection } from '../../reaper/kill/select';
import { isFailure } from '../../reaper/totals';
import { InputError } from '../../text/errors';
import { targetArgument, type Target } from '../arguments';
import type { Chosen } from '../kill-choices';
import { present, printWarnings, reporting, type JsonOption } from '../output';
import { renderPlan, sizeOf } from '../render-plan';
import { renderResults, summarizeResults } from '../render-results';

interface KillOptions extends JsonOption, Selection {
  dryRun?: boolean;
  yes?: boolean;
}

const loadKill = () => import('../../reaper/kill/chosen');
const loadPrompts = () => import('../prompts');

export function register(program: Command): void {
  reporting(program, 'kill', 'end processes and their descendants, unless they are protected; alone, pick from a list')
    .argument('[pid|:port...]', 'process ids, or ports such as :3000', (text, targets: Target[] | undefined) => [
      ...(targets ?? []),
      targetArgument(text),
    ])
    .option('--session <key>', 'the findings of this session, by its key, name or PID')
    .option('--in <folder>', 'the findings that work in this folder or below it')
    .option('--review', 'the findings that a sweep leaves for review')
    .option('--dry-run', 'only show what would be ended')
    .option('-y, --yes', 'do not ask')
    .action(async (targets: Target[], options: KillOptions) => {
      const context = createContext();
      const isAtTerminal = (await loadPrompts()).canAsk();
      const chosen = await choose(context, targets, options, isAtTerminal);
      if (options.dryRun) await preview(context, chosen, options);
      else await carryOut(context, chosen, options, isAtTerminal && targets.length === 0 && !options.yes);
    });
}

async function choose(context: Context, targets: Target[], selection: Selection, canAsk: boolean): Promise<Chosen> {
  const { chooseByHand, chooseFindings, chooseTargets } = await import('../kill-choices');
  const hasSelection = (selection.session ?? selection.in ?? selection.review) !== undefined;
  if (targets.length > 0 && hasSelection) {
    throw new InputError('Give either PIDs and ports, or --session, --in and --review');
  }
  if (targets.length > 0) return chooseTargets(context, targets);
  if (hasSelection) return chooseFindings(context, selection);
  if (canAsk) return chooseByHand(context);
  throw new InputError('Say what to kill: a PID, a :PORT, --session, --in or --review. The picker needs a terminal');
}

async function preview(context: Context, { choices, none, warnings = [] }: Chosen, options: JsonOption): Promise<void> {
  const plan = await (await loadKill()).planKill(context, choices);
  printWarnings(warnings);
  present(options, { dryRun: true, results: [], ...plan, warnings }, () =>
    choices.length === 0 ? [none] : [...renderPlan(plan), '', `Would end ${sizeOf(plan)}.`],
  );
}

async function carryOut(context: Context, chosen: Chosen, options: JsonOption, mustAsk: boolean): Promise<void> {
  const { choices, none } = chosen;
  const kill = mustAsk ? askAndKill : (await loadKill()).killChosen;
  const done = choices.length > 0 ? await kill(context, choices) : undefined;
  const [results, warnings] = [done?.results ?? [], [...(chosen.warnings ?? []), ...(done?.warnings ?? [])]];
  printWarnings(warnings);
  present(options, { dryRun: false, results, warnings }, () => {
    if (done) return [renderResults(results), '', summarizeResults(results)];
    return [choices.length > 0 ? 'Nothing was ended.' : none];
  });
  const wasChosen = new Set(choices.map(({ pid }) => pid));
  if (results.some((result) => isFailure(result) || (result.outcome === 'skipped' && wasChosen.has(result.pid)))) {
    process.exitCode = 1;
  }
}

/** Undefined where the person declines. They are asked again whenever more would end than they agreed to. */
async function askAndKill(context: Context, choices: readonly Choice[]): Promise<ChosenKill | undefined> {
  const [{ killChosen, planKill }, { confirm }] = await Promise.all([loadKill(), loadPrompts()]);
  for (let plan = await planKill(context, choices), isAgain = false; ; isAgain = true) {
    const lines = [
      ...(isAgain ? ['That has changed meanwhile, so nothing was ended yet.', ''] : []),
      ...renderPlan(plan),
    ];
    // A tree that never stops growing could otherwise never be agreed to.
    const question = `Kill ${sizeOf(plan)}${isAgain ? ', and whatever they start meanwhile' : ''}?`;
    if (plan.trees.length > 0 && !(await confirm(lines, question))) return undefined;
    const done = await killChosen(context, choices, { confirmed: plan, mayGrow: isAgain });
    if (!done.changed) return done;
    plan = done.changed;
  }
}
