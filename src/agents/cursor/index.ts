// Cursor's editor and command line. Written from its documentation: neither has been run.
import { asFields, asText } from '../../text/fields';
import { anyWord, homeAt, inHome, recognise } from '../common';

export const cursor = recognise({
  id: 'cursor',
  label: 'Cursor',
  programs: ['cursor-agent', 'agent'],
  packages: [],
  installPath: /\/cursor-agent\/versions\/[^/]+\/index\.js$/,
  // Its `agent` is a script that passes its own name on to Node, with the path of the real entry.
  namesake: /^(?!.*cursor-agent)/,
  hosts: /cursor/i,
  modes: {
    helper: anyWord('worker-server'),
    daemon: anyWord('worker'),
    hosted: anyWord('acp'),
    'one-shot': anyWord('-p', '--print'),
  },
  markers: {
    any: ['CURSOR_AGENT'],
    valued: { CURSOR_EXTENSION_HOST_ROLE: 'agent-exec' },
    id: ['CURSOR_CONVERSATION_ID'],
  },
  // One editor serves all its chats.
  conversations: {},
  home: homeAt('CURSOR_CONFIG_DIR', '.cursor'),
  serverConfigs: inHome('mcp.json'),
  hooks: {
    settingsFile: 'hooks.json',
    newSettings: { version: 1 },
    borrows: {
      from: 'claude',
      isOwnEvent: (input) => (input.cursor_version ?? input.conversation_id) !== undefined,
      variable: 'CURSOR_VERSION',
    },
    itemFor: ({ command, timeoutMs }) => ({ command, timeout: timeoutMs / 1000 }),
    readEvent: (input) => ({
      sessionId: asText(input.conversation_id) || asText(input.session_id),
      // `cwd` can be empty, and on Windows a root is written as /c:/shop.
      cwd:
        asText(asFields(input.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '') ?? (asText(input.cwd) || undefined),
      command: asText(input.command ?? asFields(input.tool_input).command),
      durationMs: typeof input.duration === 'number' ? input.duration : undefined,
    }),
    greet: ({ toModel }) => [{ additional_context: toModel }],
    isMute: true,
    // Its `sessionEnd` is about one conversation, and is not known to come at every exit.
    events: { start: 'sessionStart', afterShell: ['afterShellExecution'] },
    guard: {
      beforeShell: 'beforeShellExecution',
      canAsk: true,
      hold: (permission, message) => ({ permission, user_message: message, agent_message: message }),
      needsReply: true,
    },
    // It may run a hook as `EVENT | & LINE`, where a line with PowerShell's own `&` would not parse.
    windowsShell: 'any',
    reportsExitIn: [],
  },
});
