import os from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import type { AgentHooks, ShellCall } from './hook-types';

const shellResponse = v.object({ llmContent: v.string() });
const switchedOff = v.object({ enabled: v.literal(false) });

export const geminiHooks: AgentHooks = {
  folder: (env) => path.resolve(env.GEMINI_CLI_HOME || os.homedir(), '.gemini'),
  settingsFile: 'settings.json',
  events: { start: 'SessionStart', afterShell: ['AfterTool'], end: 'SessionEnd' },
  shellTool: 'run_shell_command',
  endTimeoutMs: 10_000,
  timeoutUnitMs: 1,
  hasAsync: false,
  // Shown beside each message, in place of the whole command.
  entryFields: { name: 'orphan-reaper' },
  windowsShell: 'powershell',
  reportsExitIn: ['interactive', 'one-shot'],
  readShellCall,
  commandFormat: 'toml',
  disabledBy: ({ hooksConfig }) => (v.is(switchedOff, hooksConfig) ? '"hooksConfig.enabled" is false' : undefined),
  nextStep: 'Sessions that start from now on are tracked.',
};

/** The response is the command's output, and after it Gemini's own lines: only those at the very end are believed. */
function readShellCall({ tool_response: response }: Readonly<Record<string, unknown>>): ShellCall {
  if (!v.is(shellResponse, response)) return {};
  const text = response.llmContent.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  const match =
    /^Command (?:moved to|is running in) background\W+PID: (\d+)/.exec(text) ??
    /(?:\nBackground PIDs: ([\d, ]+))?\nProcess Group PGID: (\d+)$/.exec(text.slice(-2000));
  return { pids: match?.slice(1).join().match(/\d+/g)?.map(Number) };
}
