// How an agent was started, as far as that should be repeated when its conversation is resumed.
import path from 'node:path';
import type { AgentResuming } from '../../agents/conversation-types';
import type { ProcessInfo } from '../../platform/types';
import type { Launch } from '../../store/sessions';
import { cleanCommand } from '../../text/clean';
import type { Table } from '../judge/table';
import { agentBehind } from '../programs/program';

export function launchOf(table: Table, owner: ProcessInfo): Launch | undefined {
  const program = table.programOf(owner);
  if (program.role !== 'agent' || !program.agent.resuming) return undefined;
  const { agent, invocation } = program;
  const above = [owner, ...table.ancestorsOf(owner)];
  const launcher = above[above.findIndex((info) => agentBehind(table.programOf(info)) !== agent) - 1] ?? owner;
  const { entry } = table.programOf(launcher).invocation;
  const variable = agent.home?.variable ?? '';
  const home = owner.env?.[variable];
  return {
    path: path.isAbsolute(entry) ? entry : undefined,
    ...carriedOptions(invocation.args, program.agent.resuming, owner.argv !== undefined),
    env: home ? { [variable]: path.resolve(owner.cwd ?? '', home) } : {},
  };
}

/** Where the arguments are not `areExact`, a prompt has been split into words, so nothing after its first is believed. */
export function carriedOptions(
  args: readonly string[],
  { switches, valued, lists, firstOnly }: AgentResuming,
  areExact: boolean,
): Pick<Launch, 'options' | 'leftOut'> {
  const carried: Pick<Launch, 'options' | 'leftOut'> = { options: [], leftOut: [] };
  const rest = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, equals] = /^(--?[a-z][\w-]*)(?:(=)|$)/i.exec(word) ?? [];
    if (name === undefined && !areExact) break;
    if (name === undefined) continue;
    const available = rest.findIndex((next) => /^--?[a-z]\S*$/i.test(next));
    const wanted = equals || switches.test(name) ? 0 : lists?.test(name) ? rest.length : 1;
    const values = rest.splice(0, Math.min(wanted, available < 0 ? rest.length : available));
    if (firstOnly.test(name)) continue;
    const words = [word, ...values];
    const isKnown = switches.test(name) || valued.test(name) || lists?.test(name);
    const isFit = cleanCommand({ command: '', argv: words }, Infinity) === words.join(' ');
    if (isKnown && isFit) carried.options.push(...words);
    else carried.leftOut.push(name);
  }
  return carried;
}
