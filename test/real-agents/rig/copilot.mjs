import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

export const copilotShell = (command, input) => call('bash', { command, description: 'scripted', ...input });

/** An answer shows before its turn has ended, and a line that is entered in between can stay queued for good. */
function enteringWhenIdle(terminal) {
  async function enter(text) {
    await terminal.sees(/\? help.*\s*$/);
    await terminal.enter(text);
  }
  return { ...terminal, enter };
}

/** Points Copilot CLI at the world's API. */
export function setUpCopilot(world) {
  Object.assign(world.env, {
    COPILOT_PROVIDER_BASE_URL: `${world.api.url}/v1`,
    COPILOT_MODEL: 'gpt-4.1',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
  });
  world.write('.copilot/config.json', { trustedFolders: [world.workspace] });
  return {
    print: (prompt) => world.start(program('copilot'), ['--allow-all', '-p', prompt]),
    open: (prompt) => enteringWhenIdle(openTerminal(world, program('copilot'), ['--allow-all', '-i', prompt])),
  };
}
