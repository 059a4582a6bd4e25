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
    id: 'agent',
    label: 'AI agent',
    programs: [],
    packages: [],
    isGeneric: true,
    markers: { any: ['AI_AGENT', 'AUGMENT_AGENT', 'ANTIGRAVITY_AGENT'] },
  }),
];
