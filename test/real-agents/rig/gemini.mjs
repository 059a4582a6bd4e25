import { call } from './api.mjs';
import { program } from './install.mjs';
import { openTerminal } from './terminal.mjs';

export const geminiShell = (command, input) => call('run_shell_command', { command, ...input });

/** Points Gemini CLI at the world's API. Call it before installing hooks. */
export function setUpGemini(world, settings) {
  Object.assign(world.env, { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: world.api.url });
  world.write('.gemini/trustedFolders.json', { [world.workspace]: 'TRUST_FOLDER' });
  world.write('.gemini/settings.json', {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    model: { name: 'gemini-2.5-flash' },
    ...settings,
  });
  return {
    print: (prompt) => world.start(program('gemini'), ['--yolo', '-p', prompt]),
    /** The interactive program, once our start hook has spoken. */
    async open() {
      const terminal = openTerminal(world, program('gemini'), ['--yolo']);
      await terminal.sees(/Orphan Reaper: [^]*Type your message/);
      return terminal;
    },
  };
}
