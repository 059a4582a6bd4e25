import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

export const piShell = (command) => call('bash', { command });

/** Points pi at the world's API. */
export function setUpPi(world) {
  world.env.PI_OFFLINE = '1';
  const scripted = { baseUrl: `${world.api.url}/v1`, api: 'openai-completions', apiKey: 'x', models: [{ id: 'm' }] };
  world.write('.pi/agent/models.json', { providers: { scripted } });
  return { open: (prompt) => openTerminal(world, program('pi'), ['--provider', 'scripted', '--model', 'm', prompt]) };
}
