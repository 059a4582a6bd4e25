import { anyWord, groupedHooks, guardAsClaudeCode, homeAt, inHome, options, recognise } from '../common';
import { sessionFiles, transcriptsOf } from './session-files';

export const qwen = recognise({
  id: 'qwen',
  label: 'Qwen Code',
  programs: ['qwen'],
  packages: ['@qwen-code/qwen-code'],
  modes: {
    helper: /^serve(?: |$)/,
    hosted: anyWord('--acp', '--experimental-acp', '--input-format[ =]stream-json'),
    'one-shot': /^[^-]|(?:^| )(?:-p|--prompt)(?:[ =]|$)/,
  },
  // The socket is named for the agent itself, and the launcher is two processes above that.
  markers: {
    any: ['QWEN_CODE'],
    id: ['QWEN_CODE_SESSION_ID'],
    pid: ['QWEN_CODE_MESSAGING_SOCKET', 'QWEN_CODE_LAUNCHER_PID'],
  },
  home: homeAt('QWEN_HOME', '.qwen'),
  serverConfigs: inHome('settings.json'),
  transcriptsOf,
  sessionFiles,
  hooks: {
    ...groupedHooks(1),
    settingsFile: 'settings.json',
    events: { start: 'SessionStart', afterShell: ['PostToolUse'], turnEnd: 'Stop', end: 'SessionEnd' },
    guard: guardAsClaudeCode({ canAsk: false }),
    shellTool: 'run_shell_command',
    windowsShell: 'any',
    // Its own session file tells a crash.
    reportsExitIn: [],
  },
  loadTranscript: () => import('./transcript'),
  resuming: {
    argumentsFor: (id) => ['--resume', id],
    switches: options('-[sy] --bare --experimental-lsp --safe-mode --sandbox --screen-reader --yolo'),
    valued: options(`-m --(?:append-)?system-prompt --approval-mode --auth-type --(?:fallback-)?model --mcp-config
      --openai-base-url --output-style`),
    lists: options(
      '-e --add-dir --allowed-mcp-server-names --(?:allowed|core|exclude)-tools --extensions --include-directories',
    ),
    firstOnly: options('-[cipr] --continue --fork-session --prompt(?:-interactive)? --resume --session-id --worktree'),
    remote: anyWord('--channel\\S*', '--input-file\\S*'),
  },
});
