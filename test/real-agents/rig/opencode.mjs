import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

export const opencodeShell = (command) => call('bash', { command, description: 'scripted' });

/** Points opencode at the world's API. */
export function setUpOpencode(world) {
  for (const part of ['MODELS_FETCH', 'AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD']) {
    world.env[`OPENCODE_DISABLE_${part}`] = '1';
  }
  // With any plugin it asks the registry for its plugin library, and would wait a minute for an answer.
  world.env.npm_config_offline = 'true';
  const options = { baseURL: `${world.api.url}/v1`, apiKey: 'scripted' };
  world.write('.config/opencode/opencode.json', {
    model: 'scripted/model',
    permission: 'allow',
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } },
  });
  return {
    print: (prompt) => world.start(program('opencode'), ['run', prompt]),
    open: (prompt) => openTerminal(world, program('opencode'), ['--prompt', prompt]),
  };
}
