import type { Fields } from '../../text/fields';

/** opencode has no hooks but runs plugins in its own process. This one runs the hooks' commands, and throws only to refuse a call. */
export const pluginScript = (hooks: Readonly<Record<string, Fields[]>>): string =>
  `// Written by Orphan Reaper, which replaces it. "orphan-reaper hooks uninstall opencode" removes it.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';

const HOOKS = ${JSON.stringify(hooks, undefined, 2)};

export const OrphanReaper = async ({ client, directory }) => {
  const version = /opencode\\/([\\d.]+)/.exec(process.execArgv.join(' '))?.[1];
  const session = { session_id: randomUUID(), cwd: directory, version };
  const run = (event, fields) =>
    new Promise((resolve) => {
      const [{ command, timeout }] = HOOKS[event];
      const hook = exec(command, { timeout, windowsHide: true }, (_, output) => resolve(output));
      hook.stdin.on('error', () => {}).end(JSON.stringify({ ...session, ...fields }));
    })
      .then(JSON.parse)
      .catch(() => ({}));

  const started = run('start');
  const conversations = new Set();
  let isShown = false;
  const show = (message) => client.tui.showToast({ body: { message, variant: 'info', duration: 10000 } }).catch(() => {});
  // A subagent is a conversation too. The first that gets busy is the person's.
  const busy = new Set();
  let turn = started;
  let own;
  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const { toPerson, toModel } = await started;
      // Its own id for the conversation is the same after --continue.
      if (sessionID && !conversations.has(sessionID)) {
        conversations.add(sessionID);
        await run('afterShell', { session_id: sessionID });
      }
      if (toModel) system.push(toModel);
      if (!toPerson || isShown) return;
      isShown = true;
      show(toPerson);
    },
    async event({ event: { type, properties } }) {
      if (type !== 'session.status') return;
      const wasBusy = busy.size > 0;
      busy[properties.status?.type === 'idle' ? 'delete' : 'add'](properties.sessionID);
      if (wasBusy === busy.size > 0) return;
      const session_id = (own = wasBusy ? own : properties.sessionID);
      turn = turn
        .then(() => run(wasBusy ? 'turnEnd' : 'turnStart', { session_id }))
        .then(({ toPerson }) => toPerson && show(toPerson));
    },
    async 'tool.execute.before'({ tool }, { args }) {
      const { refusal } = tool === 'bash' ? await run('beforeShell', { tool_input: { command: args?.command } }) : {};
      if (refusal) throw new Error(refusal);
    },
    async 'tool.execute.after'({ tool, args }, result) {
      if (tool !== 'bash') return;
      const tool_input = { command: args?.command };
      const [{ toModel }] = await Promise.all([run('afterFailure', { tool_input, output: result?.output }), run('afterShell', { tool_input })]);
      if (toModel) result.output += '\\n' + toModel;
    },
    async dispose() {
      await started;
      await run('end');
    },
  };
};
`;
