import { loadSettings } from '../../reaper/subagents/limits';
import { claimFor, describeFanOut, FAN_OUT_WINDOW_MS } from '../../reaper/subagents/notices';
import type { Paths } from '../../store/paths';
import { claim, countClaims } from '../../store/subagents-claims';
import { asId, type Fields } from '../../text/fields';
import type { Handler } from './index';

/** Counts launches as they are asked for, before any has files. It warns, and refuses nothing. */
export const handle: Handler = (input, { paths }) => Promise.resolve(warn(input, paths));

function warn(input: Fields, paths: Paths): object | undefined {
  const session = asId(input.session_id);
  const call = asId(input.tool_use_id);
  if (!session || !call) return undefined;
  claim(paths, `launch.${session}.${call}`);
  const launches = countClaims(paths, `launch.${session}.`, FAN_OUT_WINDOW_MS);
  const notice = { kind: 'fan-out' as const, keys: [session] };
  if (launches < loadSettings(paths).fanOutWarning || !claimFor(paths, 'model', notice)) return undefined;

  const warning = `Orphan Reaper: ${describeFanOut(launches)}`;
  // What a hook says inside a subagent never reaches the screen, so there the person is told at the turn's end.
  const isSeen = input.agent_id === undefined && claimFor(paths, 'agent', notice);
  return {
    systemMessage: isSeen ? `${warning} /check lists them and can stop one.` : undefined,
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      additionalContext: `${warning} Each one spends tokens of its own. Start more only if the task needs them.`,
    },
  };
}
