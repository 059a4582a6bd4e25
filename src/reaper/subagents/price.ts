// What requests would cost at list prices. The library's data is large, so it is loaded only once there is work for it.
import type * as Library from '@pydantic/genai-prices';
import type { Spending } from '../../agents/subagent-types';
import type { Config } from '../../store/config';
import { sumOfCosts } from './render';
import type { Subagent } from './subagent';

type OwnPrices = Config['subagents']['prices'];

/** Null is no price. The lists stay the same objects while a subagent spends nothing. */
const costs = new WeakMap<readonly Spending[], { prices: string; usd: number | null }>();

/** Fills in each one's costs. They come with each parent before its descendants. */
export async function addCosts(subagents: readonly Subagent[], own: OwnPrices): Promise<void> {
  const prices = JSON.stringify(own);
  async function costOf(spending: readonly Spending[], at: number): Promise<number | null> {
    const known = costs.get(spending);
    if (known?.prices === prices) return known.usd;
    const parts: (number | null)[] = [];
    for (const group of spending) parts.push(await priceOf(group, own, at));
    const usd = sumOfCosts(parts);
    costs.set(spending, { prices, usd });
    return usd;
  }

  for (const { view, progress, endedAt } of subagents) {
    // One that called tools made requests, even where its agent wrote no counts.
    const isUncounted = view.state !== 'running' && progress.spending.length === 0 && progress.calledAt.length > 0;
    view.costUsd = view.subtreeCostUsd =
      progress.isComplete && !isUncounted ? await costOf(progress.spending, endedAt) : null;
    const sinceOrphaned = view.orphaned ? progress.spendingSinceSplit : undefined;
    if (sinceOrphaned) view.costSinceOrphanedUsd = await costOf(sinceOrphaned, endedAt);
  }
  for (const { view, parent } of subagents.toReversed()) {
    if (parent) parent.view.subtreeCostUsd = sumOfCosts([parent.view.subtreeCostUsd, view.subtreeCostUsd]);
  }
}

async function priceOf(group: Spending, own: OwnPrices, at: number): Promise<number | null> {
  const { model, usage } = group;
  if (model === undefined) return null;
  const rates = Object.hasOwn(own, model) ? own[model] : undefined;
  if (!rates) return listPriceOf(await import('@pydantic/genai-prices'), { ...group, model }, at);
  const [input, output, written, read] = usage;
  return (
    (input * rates.input +
      output * rates.output +
      written * (rates.cacheWrite ?? rates.input) +
      read * rates.cacheRead) /
    1e6
  );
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
    const price = calcPrice(average, model, { timestamp: new Date(at) });
    return price && price.total_price * requests;
  } catch {
    return null;
  }
}
