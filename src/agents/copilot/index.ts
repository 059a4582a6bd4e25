// GitHub Copilot's command line, its stdio hosts, and VS Code's agent mode, which reads the same hooks.
import { anyWord, EDITORS, homeAt, inHome, options, PROMPT_OPTION, recognise } from '../common';
import { hooks } from './hooks';
import { sessionFiles, transcriptsOf } from './session-files';
import { subagents } from './subagents';

export const copilot = recognise({
  id: 'copilot',
  label: 'Copilot',
  programs: ['copilot', 'copilot-runtime'],
  packages: ['@github/copilot'],
  // AWS Copilot always has a subcommand.
  namesake: /copilot(?:\.exe)? [a-z]/,
  hosts: EDITORS,
  modes: {
    helper: /(?:^| )--port[ =]|^(?!.*--stdio).*--(?:server|headless)(?: |$)/,
    hosted: anyWord('--stdio', '--acp'),
    'one-shot': PROMPT_OPTION,
  },
  markers: {
    any: ['COPILOT_CLI', 'COPILOT_AGENT', 'VSCODE_AGENT'],
    valued: { AI_AGENT: 'github_copilot_vscode_agent' },
    id: ['COPILOT_AGENT_SESSION_ID'],
    pid: ['COPILOT_LOADER_PID'],
  },
  home: homeAt('COPILOT_HOME', '.copilot'),
  serverConfigs: inHome('mcp-config.json'),
  transcriptsOf,
  instructionsLine: /^\{"type":"system\.message"/,
  sessionFiles,
  loadTranscript: () => import('./transcript'),
  resuming: {
    argumentsFor: (id) => [`--resume=${id}`],
    switches:
      options(`--allow-all[\\w-]* --autopilot --disable-builtin-mcps --disallow-temp-dir --enable-all-github-mcp-tools
      --enable-memory --experimental --no-[\\w-]+ --plain-diff --screen-reader --yolo`),
    valued:
      options(`--add-dir --add-github-mcp-tool(?:set)? --additional-mcp-config --agent --context --(?:dis|en)able-mcp-server
      --max-ai-credits --max-autopilot-continues --mode --model --plugin-dir --reasoning-effort`),
    lists: options('--(?:allow|deny)-(?:tool|url) --(?:available|excluded)-tools'),
    firstOnly: options('-[Cinpr] --continue --interactive --name --prompt --resume --session-id'),
    remote: anyWord('--remote', '--connect\\S*'),
  },
  hooks,
  subagents,
});
