import { anyWord, inHome, readSnakeCaseEvent, recognise, xdgHome } from '../common';
import { pluginScript } from './plugin';

export const opencode = recognise({
  id: 'opencode',
  label: 'opencode',
  programs: ['opencode', '.opencode', 'opencode-cli'],
  packages: ['opencode-ai'],
  modes: { 'one-shot': anyWord('run'), helper: anyWord('serve', 'web'), hosted: anyWord('acp') },
  markers: { any: ['OPENCODE', 'OPENCODE_CLIENT'], pid: ['OPENCODE_PID'] },
  home: xdgHome('opencode'),
  serverConfigs: inHome('opencode.json', 'opencode.jsonc', 'config.json'),
  hooks: {
    settingsFile: 'plugins/orphan-reaper.js',
    script: pluginScript,
    itemFor: ({ command, timeoutMs }) => ({ command, timeout: timeoutMs }),
    readEvent: readSnakeCaseEvent,
    greet: (greeting) => [greeting],
    events: { start: 'start', afterShell: ['afterShell'], end: 'end' },
    windowsShell: 'any',
    reportsExitIn: ['interactive', 'one-shot'],
  },
});
