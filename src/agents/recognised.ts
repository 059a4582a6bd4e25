// The agents that are known only by their programs and markers.
import { anyWord, EDITORS, homeAt, inHome, recognise, xdgHome } from './common';

export const RECOGNISED = [
  recognise({
    id: 'pi',
    label: 'pi',
    programs: ['pi'],
    packages: ['@mariozechner/pi-coding-agent', '@earendil-works/pi-coding-agent'],
    // It replaces its command line with a bare `pi`, which also hides whether it was given a task.
    namesake: /^(?!pi(?: -|$))/,
    modes: { hosted: anyWord('--mode[ =]rpc'), 'one-shot': /^/ },
    markers: { any: ['PI_CODING_AGENT'] },
  }),
  recognise({
    id: 'cline',
    label: 'Cline',
    programs: ['cline', '.cline', 'cline-host'],
    packages: ['cline'],
    installPath: /\/cline-core\.js$/,
    hosts: EDITORS,
    modes: {
      helper: /^hub(?: |$)|--(?:cline-hub-daemon|port)\b/,
      hosted: anyWord('--acp'),
      'one-shot': /^[^-]|(?:^| )(?:-y|--yolo|--json|--oneshot)(?: |$)/,
    },
    markers: { any: ['CLINE_ACTIVE', 'CLINE_AGENT'] },
    home: homeAt('CLINE_DIR', '.cline'),
    serverConfigs: inHome('data/settings/cline_mcp_settings.json'),
  }),
  recognise({
    id: 'amp',
    label: 'Amp',
    programs: ['amp'],
    packages: ['@sourcegraph/amp', '@ampcode/cli'],
    // A text editor, and anyone's own program.
    namesake: /^\.+\/|amp(?:\.exe)? (?!-|t(?:hreads)? )/,
    hosts: EDITORS,
    modes: { hosted: anyWord('--stream-json-input'), 'one-shot': anyWord('-x', '--execute') },
    markers: { valued: { AGENT: 'amp' }, id: ['AMP_CURRENT_THREAD_ID'] },
    home: xdgHome('amp'),
    serverConfigs: inHome('settings.json'),
  }),
  recognise({
    id: 'kilo',
    label: 'Kilo',
    programs: ['kilo', '.kilo', 'kilocode'],
    packages: ['@kilocode/cli'],
    // A text editor, which is given a file.
    namesake: /^\.+\/|kilo(?:\.exe)? (?!-|(?:serve|run|acp|web)(?: |$))/,
    hosts: EDITORS,
    modes: { 'one-shot': anyWord('run'), helper: anyWord('serve', 'web'), hosted: anyWord('acp') },
    markers: { any: ['KILO_PARENT_PID'] },
    home: xdgHome('kilo'),
    serverConfigs: inHome('kilo.json', 'kilo.jsonc'),
  }),
  recognise({
    id: 'antigravity',
    label: 'Antigravity',
    programs: ['agy'],
    packages: [],
    app: 'antigravity',
    hosts: EDITORS,
    modes: { hosted: anyWord('--acp'), 'one-shot': anyWord('(?:-p|--print|--prompt)(?:=\\S*)?') },
    markers: { any: ['ANTIGRAVITY_AGENT'] },
  }),
  recognise({
    id: 'agent',
    label: 'AI agent',
    programs: [],
    packages: [],
    isGeneric: true,
    markers: { any: ['AI_AGENT', 'AUGMENT_AGENT'] },
  }),
];
