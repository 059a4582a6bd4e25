import path from 'node:path';
import { AGENTS } from '../../agents/index';
import { rememberHomes } from '../../store/homes';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import type { Table } from '../judge/table';
import { isInScope } from '../judge/variables';
import { agentRunBy } from '../programs/agents';

/** Notes the homes that the running agents' own environments name. A job's would not do: a workspace can set those. */
export async function noteMovedHomes({ paths, env: ours }: Context, table: Table, warnings: string[]): Promise<void> {
  const moved = table.mayServe.flatMap((info) => {
    const { env, cwd } = info;
    const isSet = AGENTS.some(({ home }) => home && env?.[home.variable]);
    const agent = isSet ? agentRunBy(table.programOf(info).invocation) : undefined;
    const value = agent?.home && env?.[agent.home.variable];
    if (!agent?.home || !value || !isInScope({ env: ours }, info) || !(cwd ?? path.isAbsolute(value))) return [];
    const folder = agent.home.folder({ [agent.home.variable]: path.resolve(cwd ?? '', value) });
    return folder === agent.home.folder(ours) ? [] : { agent: agent.id, folder };
  });
  await rememberHomes(paths, moved).catch((error: unknown) => {
    warnings.push(`An agent's home could not be recorded: ${messageOf(error)}`);
  });
}
