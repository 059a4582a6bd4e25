// What requests would cost at list prices. The library's data is large, so it is loaded only once there is work for it.
import type * as Library from '@pydantic/genai-prices';
import type { Spending } from '../../agents/subagent-types';
import type { Config } from '../../store/config';
import newer from './newer-prices.json';
import { sumOfCosts } from './render';
import type { Subagent } from './subagent';

type OwnPrices = Config['subagents']['prices'];
type Rates = OwnPrices[string];

const BEDROCK = /^(?:[a-z]+\.)?anthropic\./;

/** Null is no price. The lists stay the same objects while a subagent spends nothing. */
const costs = new WeakMap<readonly Spending[], { prices: string; usd: number | null }>();

/** Null where any of the requests went to a model that has no price. */
export async function costOf(spending: readonly Spending[], own: OwnPrices, at: number): Promise<number | null> {
  const [known, prices] = [costs.get(spending), JSON.stringify(own)];
  if (known?.prices === prices) return known.usd;
  const parts: (number | null)[] = [];
  for (const group of spending) parts.push(await priceOf(group, own, at));
  const usd = sumOfCosts(parts);
  costs.set(spending, { prices, usd });
  return usd;
}

/** Fills in each one's costs. They come with each parent before its descendants. */
export async function addCosts(subagents: readonly Subagent[], own: OwnPrices): Promise<void> {
  for (const { view, progress, endedAt } of subagents) {
    // One that called tools made requests, even where its agent wrote no counts.
    const isUncounted = view.state !== 'running' && progress.spending.length === 0 && progress.calledAt.length > 0;
    view.costUsd = view.subtreeCostUsd =
      progress.isComplete && !isUncounted ? await costOf(progress.spending, own, endedAt) : null;
    const sinceOrphaned = view.orphaned ? progress.spendingSinceSplit : undefined;
    if (sinceOrphaned) view.costSinceOrphanedUsd = await costOf(sinceOrphaned, own, endedAt);
  }
  for (const { view, parent } of subagents.toReversed()) {
    if (parent) parent.view.subtreeCostUsd = sumOfCosts([parent.view.subtreeCostUsd, view.subtreeCostUsd]);
  }
}

async function priceOf(group: Spending, own: OwnPrices, at: number): Promise<number | null> {
  const { model, usage } = group;
  if (model === undefined) return null;
  const rates = Object.hasOwn(own, model) ? own[model] : undefined;
  if (rates) return priceAt(rates, usage);
  return (
    listPriceOf(await import('@pydantic/genai-prices'), { ...group, model }, at) ?? newerPriceOf({ ...group, model })
  );
}

function priceAt(rates: Rates, [input, output, written, read]: Spending['usage']): number {
  return (
    (input * rates.input +
      output * rates.output +
      written * (rates.cacheWrite ?? rates.input) +
      read * rates.cacheRead) /
    1e6
  );
}

/** That list has no rate for what is cached for an hour. Anthropic charges twice the input's for it, for every model. */
function newerPriceOf({ model, requests, usage }: Required<Spending>): number | null {
  const listed = new Map<string, Rates & { tiers?: (Rates & { inputTokensAbove: number })[] }>(
    Object.entries(newer.models),
  ).get(model);
  if (!listed) return null;
  const [input, output, written, read, writtenForAnHour] = usage;
  const rates =
    listed.tiers?.findLast(({ inputTokensAbove }) => (input + written + read) / requests > inputTokensAbove) ?? listed;
  return priceAt({ ...rates, cacheWrite: rates.cacheWrite || undefined }, [
    input + 2 * writtenForAnHour,
    output,
    written - writtenForAnHour,
    read,
    0,
  ]);
}

/** The rates depend on the size of each prompt, so it is the group's average request that is priced. */
function listPriceOf({ calcPrice }: typeof Library, { model, requests, usage }: Required<Spending>, at: number) {
  const [input, output, written, read, writtenForAnHour] = usage;
  const average = {
    input_tokens: (input + written + read) / requests,
    output_tokens: output / requests,
    cache_write_tokens: written / requests,
    cache_write_1h_tokens: writtenForAnHour / requests,
    cache_read_tokens: read / requests,
  };
  try {
    const price = calcPrice(average, model, {
      timestamp: new Date(at),
      providerId: BEDROCK.test(model) ? 'aws' : undefined,
    });
    return price && price.total_price * requests;
  } catch {
    return null;
  }
}
