import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

/** A command that outlasts the wait goes on as a background terminal. */
export const codexShell = (cmd) => call('exec_command', { cmd, login: false, yield_time_ms: 500 });

/** Points Codex at the world's API. It hands MCP servers few variables, so the scope is named for them. */
export function setUpCodex(world, { mcpServers = {}, trusted = [] } = {}) {
  const servers = Object.entries(mcpServers).map(
    ([name, { command, args = [] }]) => `
[mcp_servers.${name}]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
env_vars = ["ORPHAN_REAPER_SCOPE"]`,
  );
  const projects = [world.workspace, ...trusted].map(
    (folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`,
  );
  world.write(
    '.codex/config.toml',
    `model = "scripted"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "${world.api.url}/v1"
wire_api = "responses"
${projects.join('\n')}
${servers.join('\n')}
`,
  );
  return {
    exec: (prompt, ...args) => world.start(program('codex'), ['exec', '--skip-git-repo-check', ...args, prompt]),
    open: (...args) => openTerminal(world, program('codex'), args),
    openIn: (workspace, ...args) => openTerminal({ ...world, workspace }, program('codex'), args),
  };
}
