import os from 'node:os';
import path from 'node:path';
import { asFields, asText, type Fields } from '../../text/fields';
import {
  anyWord,
  groupedHooks,
  guardAsClaudeCode,
  inHome,
  options,
  PROMPT_OPTION,
  readSnakeCaseEvent,
  recognise,
} from '../common';
import type { AgentDescriptor } from '../types';

export const gemini: AgentDescriptor = {
  ...recognise({
    id: 'gemini',
    label: 'Gemini CLI',
    programs: ['gemini'],
    packages: ['@google/gemini-cli'],
    modes: { hosted: anyWord('--acp', '--experimental-acp'), 'one-shot': PROMPT_OPTION },
    resumes: anyWord('(?:-r|--resume)(?:=\\S*)?'),
    hosts: /a2a-server/,
    serverConfigs: inHome('settings.json'),
    markers: { any: ['GEMINI_CLI'] },
  }),
  home: { variable: 'GEMINI_CLI_HOME', folder: (env) => path.resolve(env.GEMINI_CLI_HOME || os.homedir(), '.gemini') },
  loadTranscript: () => import('./transcript'),
  resuming: {
    argumentsFor: (id) => ['--resume', id],
    switches: options('-[sy] --sandbox --screen-reader --skip-trust --yolo'),
    valued: options(`-[em] --(?:admin-)?policy --allowed-mcp-server-names --allowed-tools --approval-mode --extensions
      --include-directories --model`),
    firstOnly: options('-[iprw] --prompt(?:-interactive)? --resume --session-(?:file|id) --worktree'),
  },
  hooks: {
    // The name is shown beside each message, in place of the whole command.
    ...groupedHooks(1, { name: 'orphan-reaper' }),
    readEvent: (input) => ({ ...readSnakeCaseEvent(input), pids: startedPidsIn(input) }),
    settingsFile: 'settings.json',
    events: {
      start: 'SessionStart',
      afterShell: ['AfterTool'],
      turnStart: 'BeforeAgent',
      turnEnd: 'AfterAgent',
      end: 'SessionEnd',
    },
    guard: guardAsClaudeCode({
      beforeShell: 'BeforeTool',
      canAsk: false,
      hold: (decision, reason) => ({ decision, reason }),
      afterFailure: ['AfterTool'],
    }),
    shellTool: 'run_shell_command',
    endTimeoutMs: 10_000,
    windowsShell: 'powershell',
    reportsExitIn: ['interactive', 'one-shot'],
    diesSilentlyIn: ['one-shot'],
    commandFormat: 'toml',
    disabledBy: ({ hooksConfig }) =>
      asFields(hooksConfig).enabled === false ? '"hooksConfig.enabled" is false' : undefined,
  },
};

/** The response is the command's output, and after it Gemini's own lines: only those at the very end are believed. */
function startedPidsIn({ tool_response: response }: Fields): number[] | undefined {
  const text = (asText(asFields(response).llmContent) ?? '').replace(
    /^<untrusted_context>\n|\n<\/untrusted_context>$/g,
    '',
  );
  const match =
    /^Command (?:moved to|is running in) background\W+PID: (\d+)/.exec(text) ??
    /(?:\nBackground PIDs: ([\d, ]+))?\nProcess Group PGID: (\d+)$/.exec(text.slice(-2000));
  return match?.slice(1).join().match(/\d+/g)?.map(Number);
}
