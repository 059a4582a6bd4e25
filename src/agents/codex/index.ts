import { anyWord, groupedHooks, guardAsClaudeCode, homeAt, inHome, options, recognise } from '../common';
import type { AgentDescriptor } from '../types';
import { subagents } from './subagents';

export const codex: AgentDescriptor = {
  ...recognise({
    id: 'codex',
    label: 'Codex',
    programs: ['codex'],
    packages: ['@openai/codex'],
    installPath: /\/codex-(?:x86_64|aarch64)-[\w.-]+$/,
    modes: {
      daemon: anyWord('--managed-daemon', 'pid-update-loop', 'daemon', 'remote-control', '--listen[ =](?!stdio)\\S+'),
      hosted: anyWord('app-server'),
      'one-shot': anyWord('exec', 'e', 'review'),
    },
    resumes: anyWord('resume'),
    markers: { any: ['CODEX_CI', 'CODEX_SANDBOX'], id: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID'] },
  }),
  home: homeAt('CODEX_HOME', '.codex'),
  serverConfigs: inHome('config.toml'),
  conversations: {
    daemon: /^(?!.*pid-update-loop).*(?:--managed-daemon|--listen|remote-control)/,
    standalone: anyWord('--no-daemon'),
    watched: inHome('thread-writer-locks'),
    read: async (home, ids) => (await import('./conversations')).readConversations(home, ids),
  },
  loadTranscript: () => import('./transcript'),
  resuming: {
    argumentsFor: (id) => ['resume', id],
    switches:
      options(`--approve-for-me --dangerously-bypass-[\\w-]+ --full-auto --no-alt-screen --no-daemon --oss --search
      --strict-config --yolo`),
    valued: options(
      '-[acmps] --add-dir --ask-for-approval --config --(?:dis|en)able --local-provider --model --profile --sandbox',
    ),
    firstOnly: options('-[Ci] --all --cd --image --last --worktree'),
    remote: anyWord('--remote\\S*'),
  },
  keepsScreenOnTerm: true,
  subagents,
  hooks: {
    ...groupedHooks(),
    settingsFile: 'hooks.json',
    events: { start: 'SessionStart', afterShell: ['PostToolUse'], turnEnd: 'Stop', end: 'SessionEnd' },
    guard: guardAsClaudeCode({ canAsk: false, afterFailure: ['PostToolUse'] }),
    shellTool: 'Bash',
    endTimeoutMs: 3000,
    windowsShell: 'any',
    // Unless told --no-daemon, the terminal program has its daemon run the hooks, and that outlives /quit.
    reportsExitIn: ['interactive', 'one-shot'],
    diesSilentlyIn: ['interactive', 'one-shot'],
    nextStep: 'Start Codex and trust the new hooks when it asks: until then it does not run them.',
  },
};
