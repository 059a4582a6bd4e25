import type { Spending, Tokens } from './subagent-types';

export function tokensOf(spending: readonly Spending[]): Tokens {
  const sum = (index: 0 | 1 | 2 | 3) => spending.reduce((total, { usage }) => total + usage[index], 0);
  const [input, output, cacheCreation, cacheRead] = [sum(0), sum(1), sum(2), sum(3)];
  return { input, output, cacheCreation, cacheRead, total: input + output + cacheCreation + cacheRead };
}
