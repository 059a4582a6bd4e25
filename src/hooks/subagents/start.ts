import { lifecycleContract } from '../../reaper/subagents/contract';
import { loadSettings, refreshGate } from '../../reaper/subagents/limits';
import { claim, hookedClaim, pruneSubagentState } from '../../store/subagents-claims';
import { asId } from '../../text/fields';
import { logFailure } from '../log';
import { stopInForce } from './in-force';
import type { Handler } from './index';

const STOPPED = 'You have been stopped. Call no tools and start nothing. Answer in one line that you were stopped.';

/** Gives the contract to a subagent that starts or is woken. Claude Code lets no hook refuse either. */
export const handle: Handler = async (input, { paths }) => {
  const id = asId(input.agent_id);
  const subagents = loadSettings(paths);
  let text = subagents.contract === false ? undefined : lifecycleContract({ subagents });
  try {
    if (id && (await stopInForce(paths, input, id))) text = STOPPED;
    if (id) claim(paths, hookedClaim(id));
    refreshGate(paths);
    pruneSubagentState(paths);
  } catch (error) {
    logFailure(paths, 'SubagentStart', error);
  }
  return text ? { hookSpecificOutput: { hookEventName: 'SubagentStart', additionalContext: text } } : undefined;
};
