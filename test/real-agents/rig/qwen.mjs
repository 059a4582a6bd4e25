import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

export const qwenShell = (command, input) => call('run_shell_command', { command, is_background: false, ...input });

/** Points Qwen Code at the world's API. */
export function setUpQwen(world) {
  Object.assign(world.env, { OPENAI_BASE_URL: `${world.api.url}/v1`, OPENAI_API_KEY: 'scripted', OPENAI_MODEL: 'm' });
  world.write('.qwen/settings.json', {
    security: { auth: { selectedType: 'openai' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  });
  return { open: (prompt) => openTerminal(world, program('qwen'), ['--yolo', '-i', prompt]) };
}
