import type { Fields } from '../../text/fields';

/** opencode has no hooks but runs plugins in its own process. This one runs the hooks' commands, and throws only to refuse a call. */
export const pluginScript = (hooks: Readonly<Record<string, Fields[]>>): string =>
  `// Written by Orphan Reaper, which replaces it. "orphan-reaper hooks uninstall opencode" removes it.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';

const HOOKS = ${JSON.stringify(hooks, undefined, 2)};

function connect(cwd, version) {
  const session = { session_id: randomUUID(), cwd, version };
  const run = (event, fields) =>
    new Promise((resolve) => {
      const [{ command, timeout }] = HOOKS[event];
      const hook = exec(command, { timeout, windowsHide: true }, (_, output) => resolve(output));
      hook.stdin.on('error', () => {}).end(JSON.stringify({ ...session, ...fields }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
  return {
    run,
    started: run('start'),
    async guard(command) {
      const { refusal } = await run('beforeShell', { tool_input: { command } });
      if (refusal) throw new Error(refusal);
    },
    async record(command, output, session_id = session.session_id) {
      const tool_input = { command };
      const [{ toModel }] = await Promise.all([run('afterFailure', { tool_input, output }), run('afterShell', { tool_input, session_id })]);
      return toModel;
    },
  };
}

// opencode 2 calls this, mostly in the service that all of its windows share.
async function setup({ app, location, session, tool }) {
  if (!tool?.hook) return;
  const { run, started, guard, record } = connect(location.directory, app.version);
  const isShell = (call) => call.tool === 'shell' || call.tool === 'bash';
  const conversations = new Set();
  await session.hook('context', async ({ sessionID, system }) => {
    const { toModel } = await started;
    if (!conversations.has(sessionID) && conversations.add(sessionID)) await run('afterShell', { session_id: sessionID });
    if (toModel) system.push({ type: 'text', text: toModel });
  });
  await tool.hook('execute.before', (call) => (isShell(call) ? guard(call.input?.command) : undefined));
  await tool.hook('execute.after', async (call) => {
    if (!isShell(call)) return;
    const content = [call.result?.content ?? []].flat().map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part));
    const text = await record(call.input?.command, call.error?.message ?? content.map((part) => part.text).join('\\n'), call.sessionID);
    if (text && call.result) call.result = { ...call.result, content: [...content, { type: 'text', text }] };
  });
}

// opencode 1 calls this.
async function server({ client, directory }) {
  const { run, started, guard, record } = connect(directory, /opencode\\/([\\d.]+)/.exec(process.execArgv.join(' '))?.[1]);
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
      if (tool === 'bash') await guard(args?.command);
    },
    async 'tool.execute.after'({ tool, args }, result) {
      const toModel = tool === 'bash' && (await record(args?.command, result?.output));
      if (toModel) result.output += '\\n' + toModel;
    },
    async dispose() {
      await started;
      await run('end');
    },
  };
}

export default { id: 'orphan-reaper', server, setup };
`;
