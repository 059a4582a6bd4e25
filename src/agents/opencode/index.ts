import { asText } from '../../text/fields';
import { anyWord, inHome, options, readSnakeCaseEvent, recognise, xdgHome } from '../common';
import { pluginScript } from './plugin';

/** 1.19 and the rest of 1.x. Before 1.15.13 no plugin is told of an exit, and 1.18 was reported to miss some. */
const DISPOSES = /^1\.(?:19|[2-9]\d)\./;

export const opencode = recognise({
  id: 'opencode',
  label: 'opencode',
  programs: ['opencode', '.opencode', 'opencode-cli', 'opencode2'],
  packages: ['opencode-ai', '@opencode/cli'],
  modes: {
    daemon: /^serve .*--service(?: |$)/,
    'one-shot': anyWord('run'),
    helper: anyWord('serve', 'web'),
    hosted: anyWord('acp'),
  },
  resumes: anyWord('-c', '--continue', '(?:-s|--session)(?:=\\S*)?'),
  markers: { any: ['OPENCODE', 'OPENCODE_CLIENT'], id: ['OPENCODE_SESSION_ID'], pid: ['OPENCODE_PID'] },
  home: xdgHome('opencode'),
  serverConfigs: inHome('opencode.json', 'opencode.jsonc', 'config.json'),
  resuming: {
    argumentsFor: (id) => ['--session', id],
    switches: options('--auto --mini --no-replay --pure'),
    valued: options('-m --agent --model'),
    firstOnly: options('-[cs] --continue --fork --prompt --session'),
    remote: anyWord('--port\\S*', '--hostname\\S*', '--mdns'),
    storedId: /^ses_/,
  },
  hooks: {
    settingsFile: 'plugins/orphan-reaper.js',
    script: pluginScript,
    itemFor: ({ command, timeoutMs }) => ({ command, timeout: timeoutMs }),
    readEvent: (input) => ({ ...readSnakeCaseEvent(input), mayMissExit: !DISPOSES.test(asText(input.version) ?? '') }),
    greet: (greeting) => [greeting],
    events: { start: 'start', afterShell: ['afterShell'], turnStart: 'turnStart', turnEnd: 'turnEnd', end: 'end' },
    guard: {
      beforeShell: 'beforeShell',
      canAsk: false,
      hold: (_, refusal) => ({ refusal }),
      afterFailure: ['afterFailure'],
      outputOf: ({ output }) => output,
      advise: (toModel) => ({ toModel }),
    },
    windowsShell: 'any',
    // `opencode run` tells its plugins nothing of Ctrl+C.
    reportsExitIn: ['interactive'],
  },
});
