// Writes the files that Claude Code keeps for a session and its subagents, in the shapes of release 2.1.358.
import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const iso = (at = Date.now()) => new Date(at).toISOString();

/** 1,170 tokens in all. */
export const USAGE = {
  input_tokens: 100,
  output_tokens: 50,
  cache_creation_input_tokens: 20,
  cache_read_input_tokens: 1000,
};

export const rows = {
  prompt: (content = 'Do the job', at) => ({ type: 'user', timestamp: iso(at), message: { role: 'user', content } }),
  assistant: ({ id = `msg_${randomUUID()}`, usage = USAGE, stop = 'tool_use', content, at, model } = {}) => ({
    type: 'assistant',
    message: {
      id,
      model,
      content: content ?? [stop === 'tool_use' ? { type: 'tool_use', input: {} } : { type: 'text', text: 'Done' }],
      stop_reason: stop,
      usage,
    },
    timestamp: iso(at),
  }),
  call: (command, more) =>
    rows.assistant({ content: [{ type: 'tool_use', name: 'Bash', input: { command } }], ...more }),
  result: (toolUseResult = {}, content = 'ok', at) => ({
    ...rows.prompt([{ type: 'tool_result', content }], at),
    toolUseResult,
  }),
  halt: () => ({ type: 'attachment', timestamp: iso(), attachment: { type: 'hook_stopped_continuation' } }),
};

export const toLines = (...items) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

/**
 * A session in `claudeHome`, whose agent is the running process `pid`. Without one it is a session that has exited.
 * Another call with the same `pid` is what /clear does to the session file.
 */
export function writeSession(claudeHome, { pid, workspace = '/home/dev/shop', id = randomUUID() } = {}) {
  const project = path.join(claudeHome, 'projects', workspace.replace(/[^a-zA-Z0-9]/g, '-'));
  const folder = path.join(project, id, 'subagents');
  const transcript = path.join(project, `${id}.jsonl`);
  fs.mkdirSync(folder, { recursive: true });
  fs.appendFileSync(transcript, toLines(rows.prompt()));
  const sessionFile = path.join(claudeHome, 'sessions', `${pid}.json`);
  if (pid) {
    const stat = process.platform === 'linux' ? fs.readFileSync(`/proc/${pid}/stat`, 'utf8') : '';
    const procStart = stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19];
    const content = { pid, sessionId: id, cwd: workspace, startedAt: Date.now(), procStart, kind: 'interactive' };
    fs.mkdirSync(path.dirname(sessionFile), { recursive: true });
    fs.writeFileSync(sessionFile, JSON.stringify(content));
  }

  /** A running subagent that has made `requests` requests. With none, only its meta file exists. */
  function subagent(description, { id = `a${randomBytes(8).toString('hex')}`, parent, requests = 1, at, model } = {}) {
    const file = path.join(folder, `agent-${id}.jsonl`);
    const metaFile = path.join(folder, `agent-${id}.meta.json`);
    const meta = { agentType: 'general-purpose', description, parentAgentId: parent?.id };
    const setMeta = (more) => fs.writeFileSync(metaFile, JSON.stringify({ ...meta, ...more }));
    const append = (...items) => fs.appendFileSync(file, toLines(...items));
    setMeta();
    if (requests > 0) {
      append({ ...rows.prompt(undefined, at), cwd: workspace });
      for (let n = 0; n < requests; n++) append(rows.assistant({ at, model }));
    }
    return {
      id,
      file,
      metaFile,
      append,
      setMeta,
      /** With one more request. */
      finish(at) {
        append(rows.assistant({ stop: 'end_turn', at, model }));
        setMeta({ finished: true });
      },
      /** What Claude Code writes when a hook has stopped it. */
      halt() {
        append(rows.halt());
        setMeta({ finished: true });
      },
    };
  }

  return {
    id,
    folder,
    transcript,
    sessionFile,
    subagent,
    endTurn: (at) =>
      fs.appendFileSync(transcript, toLines({ type: 'system', subtype: 'turn_duration', timestamp: iso(at) })),
    startTurn: () => fs.appendFileSync(transcript, toLines(rows.prompt())),
  };
}
