import path from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import { anyWord, homeAt, options, pidsIn } from '../common';
import type { AgentMode } from '../hook-types';
import type { AgentDescriptor, Marker } from '../types';
import { hooks } from './hooks';
import { sessionFiles } from './session-files';
import { subagents } from './subagents';
import { transcriptsOf } from './subagents/folders';

const TOOL_SHELL = /\s-[cl]{1,2}\s.{0,16}source\s.{0,512}?[\\/]shell-snapshots[\\/]snapshot-/;
const TASK_OUTPUT = /[\\/]claude[^\\/]*[\\/][^\\/]+[\\/]([\da-f-]{36})[\\/]tasks[\\/](\w+)\.output(?: \(deleted\))?$/;

export const claude: AgentDescriptor = {
  id: 'claude',
  label: 'Claude Code',
  programs: ['claude'],
  packages: ['@anthropic-ai/claude-code', '@anthropic-ai/claude-agent-sdk'],
  installPath: /\/claude\/versions\/\d[^/]*$/,
  variables: [
    'CLAUDECODE',
    'CLAUDE_PID',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_MESSAGING_SOCKET',
    'CLAUDE_CODE_ENTRYPOINT',
  ],
  toolShell: TOOL_SHELL,
  toolCommand: /\beval .+?(?= \\?< \/dev\/null| && pwd -P|$)/s,
  teamSocket: /^claude-swarm-(\d+)$/,
  pluginFolder: /\/\.claude\/plugins\/./,
  app: 'claude-desktop',
  home: homeAt('CLAUDE_CONFIG_DIR', '.claude'),
  modeOf,
  markerOf,
  // The file is beside the usual home, and inside one that was moved.
  serverConfigs: (home) => [`${home}.json`, path.join(home, '.claude.json')],
  transcriptsOf,
  sessionFiles,
  loadTranscript: () => import('./transcript'),
  resuming: {
    argumentsFor: (id) => ['--resume', id],
    switches: options(`--(?:allow-)?dangerously-skip-permissions --ax-screen-reader --bare --brief --(?:no-)?chrome
      --disable-slash-commands --ide --restricted --safe-mode --strict-mcp-config --verbose`),
    valued: options(`--agents? --(?:append-)?system-prompt(?:-file)? --autocompact --effort --(?:fallback-)?model
      --permission-mode --plugin-dir --settings --setting-sources`),
    lists: options('--add-dir --(?:dis)?allowed(?:T|-t)ools --betas --mcp-config --tools'),
    firstOnly: options('-[cnprw] --continue --fork-session --name --print --resume --session-id --worktree'),
    remote: anyWord('--remote-control\\S*', '--rc', '--channels\\S*'),
  },
  hooks,
  subagents,
};

function modeOf(args: readonly string[]): AgentMode {
  const subcommand = args[0]?.replace(/^--/, '') ?? '';
  if (subcommand === 'bg-pty-host') return 'background-host';
  if (['daemon', 'bg-spare', 'remote-control'].includes(subcommand)) return 'daemon';
  if (/(?:^| )--input-format[ =]stream-json(?: |$)/.test(args.join(' '))) return 'hosted';
  return args.includes('-p') || args.includes('--print') ? 'one-shot' : 'interactive';
}

function markerOf({ env = {}, command, stdoutPath = '' }: ProcessInfo): Marker | undefined {
  const [, outputSession, taskId] = TASK_OUTPUT.exec(stdoutPath) ?? [];
  // An MCP server gets no CLAUDE_PID of its own, only an outer session's. The socket's name has its own agent's PID.
  const pids = pidsIn([env.CLAUDE_CODE_MESSAGING_SOCKET, env.CLAUDE_PID]);
  const id = env.CLAUDE_CODE_SESSION_ID ?? outputSession;
  const isMarked = env.CLAUDECODE ?? env.CLAUDE_CODE_ENTRYPOINT ?? id ?? pids[0];
  return isMarked || TOOL_SHELL.test(command) ? { pids, id, taskId } : undefined;
}
