import type { Command } from 'commander';
import { isFailure, type Ask, type Selection } from '../../api/presenting';
import { InputError } from '../../text/errors';
import { targetArgument, type Target } from '../arguments';
import type { Chosen } from '../kill-choices';
import { present, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderPlan, sizeOf } from '../render-plan';
import { renderEnding } from '../render-results';

interface KillOptions extends JsonOption, Selection {
  dryRun?: boolean;
  yes?: boolean;
}

const loadPrompts = () => import('../prompts');

export function register(program: Command): void {
  reporting(program, 'kill', 'end processes and their descendants, unless they are protected; alone, pick from a list')
    .argument(
      '[pid|:port...]',
      'process ids, ports such as :3000, container:NAME, tmux:NAME or pm2:NAME',
      (text, targets: Target[] | undefined) => [...(targets ?? []), targetArgument(text)],
    )
    .option('--session <key>', 'the orphans of this session, by its key, name or PID')
    .option('--in <folder>', 'the orphans that work in this folder or below it')
    .option('--review', 'the orphans that a sweep leaves for review')
    .option('--dry-run', 'only show what would be ended')
    .option('-y, --yes', 'do not ask')
    .action(async (targets: Target[], options: KillOptions) => {
      const isAtTerminal = (await loadPrompts()).canAsk();
      const chosen = await choose(targets, options, isAtTerminal);
      if (options.dryRun) await preview(chosen, options);
      else await carryOut(chosen, options, isAtTerminal && targets.length === 0 && !options.yes);
    });
}

async function choose(targets: Target[], selection: Selection, canAsk: boolean): Promise<Chosen> {
  const { chooseByHand, chooseNamed, chooseOrphans } = await import('../kill-choices');
  const hasSelection = (selection.session ?? selection.in ?? selection.review) !== undefined;
  if (targets.length > 0 && hasSelection) {
    throw new InputError('Give either PIDs and ports, or --session, --in and --review');
  }
  if (targets.length > 0) return chooseNamed(targets);
  if (hasSelection) return chooseOrphans(selection);
  if (canAsk) return chooseByHand();
  throw new InputError('Say what to kill: a PID, a :PORT, --session, --in or --review. The picker needs a terminal');
}

async function preview({ targets, none, warnings = [] }: Chosen, options: JsonOption): Promise<void> {
  const plan = await reaper.plan(targets);
  printWarnings(warnings);
  present(options, { dryRun: true, results: [], ...plan, warnings }, () =>
    targets.length === 0 ? [none] : [...renderPlan(plan), '', `Would end ${sizeOf(plan)}.`],
  );
}

async function carryOut(chosen: Chosen, options: JsonOption, mustAsk: boolean): Promise<void> {
  const { targets, none, warnings: early = [] } = chosen;
  printWarnings(early);
  const {
    isDeclined,
    results,
    targets: stops,
    warnings,
  } = await reaper.end(targets, { ask: mustAsk ? ask : undefined, tell: printWarnings });
  printWarnings(warnings);
  present(options, { dryRun: false, results, targets: stops, warnings: [...early, ...warnings] }, () => {
    if (isDeclined) return ['Nothing was ended.'];
    return targets.length > 0 ? renderEnding({ results, targets: stops }) : [none];
  });
  const wasChosen = new Set(targets.map(({ id }) => parseInt(id)));
  if (
    stops.some((stop) => stop.isFailure) ||
    results.some((result) => isFailure(result) || (result.outcome === 'skipped' && wasChosen.has(result.pid)))
  ) {
    process.exitCode = 1;
  }
}

const ask: Ask = async (plan, isAgain) =>
  (await loadPrompts()).confirm(
    [...(isAgain ? ['That has changed meanwhile, so nothing was ended yet.', ''] : []), ...renderPlan(plan)],
    `Kill ${sizeOf(plan)}${isAgain ? ', and whatever they start meanwhile' : ''}?`,
  );
