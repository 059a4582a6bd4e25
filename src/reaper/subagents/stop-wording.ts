import { count } from '../../text/format';
import type { KillResult } from '../report';
import { isFailure } from '../totals';
import { describeOtherWays, type Subagent } from './subagent';

/** It promises only what hooks that were seen to run there can do. */
export function describeStopping(root: Subagent, running: readonly Subagent[], isProven: boolean): string {
  const { agent, view } = root;
  const name = `"${view.description}"`;
  const below = count(running.filter((subagent) => subagent !== root).length, 'subagent');
  const isSelf = running.includes(root);
  const who = !isSelf ? `${below} below ${name}` : running.length > 1 ? `${name} and ${below} below it` : name;
  const otherWays = describeOtherWays(agent, root.owner);
  if (running.some((subagent) => subagent.view.stopFailure)) {
    return `${who} went on after an earlier stop. ${otherWays}`;
  }
  if (!isProven) {
    return `Asked ${who} to stop, which works only if ${agent.label} runs the hooks in that session. The table will say if it does not.`;
  }
  const { hooks = [], haltsAt = [] } = agent.subagents ?? {};
  const next = `at ${running.length === 1 ? 'its' : 'their'} next tool call`;
  return hooks.every(({ moment, event }) => moment !== 'before-tool' || haltsAt.includes(event))
    ? `${who} will stop ${next}.`
    : `${who} will be refused ${next} and told to end. The table will say if the model goes on.`;
}

export function describeShells(results: readonly KillResult[]): string[] {
  const ended = results.filter(({ pid, root, outcome }) => pid === root && outcome === 'killed').length;
  const failed = results.filter(isFailure).length;
  return [
    ...(ended > 0 ? [`Ended ${count(ended, 'background shell')}.`] : []),
    ...(failed > 0 ? [`${count(failed, 'process', 'processes')} of its background shells could not be ended.`] : []),
    ...results.flatMap(({ name, pid, outcome, reasons }) =>
      outcome === 'skipped' ? `${name} (${pid}) stays. ${reasons.join('. ')}.` : [],
    ),
  ];
}
