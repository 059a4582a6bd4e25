import { codexHooks } from './codex-hooks';
import type { AgentDescriptor, AgentMode } from './types';

export const codex: AgentDescriptor = {
  id: 'codex',
  label: 'Codex',
  programs: ['codex'],
  packages: ['@openai/codex'],
  installPath: /\/codex-(?:x86_64|aarch64)-[\w.-]+$/,
  variables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_CI', 'CODEX_SANDBOX'],
  hooks: codexHooks,
  modeOf,
  markerOf({ env = {} }) {
    const id = env.CODEX_SESSION_ID ?? env.CODEX_THREAD_ID;
    return (id ?? env.CODEX_CI ?? env.CODEX_SANDBOX) ? { pids: [], id } : undefined;
  },
};

function modeOf(args: readonly string[]): AgentMode {
  const isDaemon = args.some((arg) => /^(?:--managed-daemon|pid-update-loop|daemon|remote-control)$/.test(arg));
  if (isDaemon || /(?:^| )--listen[ =](?!stdio)/.test(args.join(' '))) return 'daemon';
  if (args.includes('app-server')) return 'hosted';
  return args.some((arg) => ['exec', 'e', 'review'].includes(arg)) ? 'one-shot' : 'interactive';
}
