// Cursor and VS Code's agent mode, from their documented events: neither program is run. Both also run Claude Code's entries.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createScene, isRunning } from './fake-agent.mjs';

const vsCode = (fields) => ({ timestamp: '2026-02-09T10:30:00.000Z', sessionId: 'chat-1', ...fields });
const cursor = ({ cwd, ...fields }) => ({
  conversation_id: 'chat-1',
  cursor_version: '3.32.24',
  workspace_roots: [cwd],
  cwd: '',
  ...fields,
});

const HOSTS = {
  copilot: {
    start: (cwd) => vsCode({ hookEventName: 'SessionStart', source: 'new', cwd }),
    tool: (cwd) => vsCode({ hookEventName: 'PreToolUse', tool_name: 'editFiles', tool_input: { files: [] }, cwd }),
    shell: (cwd, command) =>
      vsCode({ hookEventName: 'PostToolUse', tool_name: 'run_in_terminal', tool_input: { command }, cwd }),
    markers: { COPILOT_AGENT: '1' },
    toModel: (output) => output.hookSpecificOutput?.additionalContext,
  },
  cursor: {
    start: (cwd) => cursor({ hook_event_name: 'sessionStart', cwd }),
    tool: (cwd) => cursor({ hook_event_name: 'preToolUse', tool_name: 'Read', tool_input: { file_path: 'a' }, cwd }),
    shell: (cwd, command) => cursor({ hook_event_name: 'afterShellExecution', command, duration: 60_000, cwd }),
    markers: { CURSOR_AGENT: '1' },
    env: { CURSOR_VERSION: '3.32.24' },
    toModel: (output) => output.additional_context,
  },
};

describe.skipIf(process.platform !== 'linux').each(Object.entries(HOSTS))('%s in an editor', (id, host) => {
  async function openEditor() {
    const scene = await createScene('sh', { CLAUDE_PID: '', ...host.env });
    const editor = scene.startAgent('editor-host');
    const fire = async (entry, action, event) => {
      const { code, stdout, stderr } = await editor.runEntry(entry, [action], JSON.stringify(event));
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
      return stdout && JSON.parse(stdout);
    };
    return { scene, editor, fire, scan: async () => JSON.parse((await scene.cli('scan', '--json')).stdout) };
  }

  test.each([
    ['claude', id],
    [id, 'claude'],
  ])('starts one session of its own through the entries of %s and %s, and never crashes', async (first, second) => {
    const { scene, editor, fire, scan } = await openEditor();
    const earlier = await editor.leave([], { AI_AGENT: 'other' });
    const cwd = process.cwd();
    expect(host.toModel(await fire(first, 'start', host.start(cwd)))).toContain(`"job.cjs" (PID ${earlier.pid})`);
    expect(await fire(second, 'start', host.start(cwd))).toBe('');

    const job = await editor.leave([], host.markers);
    await fire(first, 'record', host.shell(cwd, 'node job.cjs &'));
    const own = (await scan()).sessions.filter(({ ids }) => ids.includes('chat-1'));
    expect(own).toMatchObject([{ kind: id, state: 'live', workspace: cwd }]);
    expect(own[0].processes).toMatchObject([{ pid: job.pid, startedBy: 'node job.cjs &' }]);

    await editor.die();
    await scene.cli('sweep', '--min-age', '0');
    const { findings, sessions } = await scan();
    const finding = findings.find(({ processes }) => processes[0].pid === job.pid);
    expect([finding.verdict, sessions.find(({ key }) => key === finding.session).state]).toEqual(['review', 'unknown']);
    expect([isRunning(job), scene.failures()]).toEqual([true, []]);
  });

  test('gets an empty answer from the entries that are only for Claude Code', async () => {
    const { scene, fire } = await openEditor();
    for (const action of ['subagents-gated', 'subagents', 'reconfigure', 'end']) {
      expect(await fire('claude', action, host.tool(scene.folder))).toEqual({});
    }
    expect(scene.failures()).toEqual([]);
  });

  test('tells the model nothing of another workspace', async () => {
    const { scene, editor, fire } = await openEditor();
    await editor.leave([], { AI_AGENT: 'other' });
    expect(host.toModel(await fire(id, 'start', host.start(scene.folder)))).toBeUndefined();
  });
});

test.skipIf(process.platform !== 'linux').each([
  ['"orphan-reaper scan"', undefined, {}],
  ['/check', 'install', {}],
  ['/check-orphans', 'beside their own', {}],
  ['/check', undefined, { CLAUDE_PLUGIN_ROOT: '/plugin' }],
])('the line at the start points to %s (%s, %j)', async (hint, installed, variables) => {
  const home = fs.mkdtempSync(path.join(process.env.HOME, 'claude-'));
  const scene = await createScene('node', { CLAUDE_CONFIG_DIR: home, ...variables });
  fs.mkdirSync(path.join(home, 'commands'));
  if (installed === 'beside their own') fs.writeFileSync(path.join(home, 'commands', 'check.md'), 'Run the linter');
  if (installed) await scene.cli('hooks', 'install', 'claude');
  const agent = scene.startAgent('claude');
  await agent.leave([], { AI_AGENT: 'other' });
  expect(await agent.start()).toBe(`Orphan Reaper: 1 to review: job.cjs (see ${hint}).`);
});

test.skipIf(process.platform !== 'linux').each([
  ['1.19.5', ['open']],
  ['1.15.4', []],
  [undefined, []],
])('opencode %s has the marks %j, since only some releases tell a plugin of their exit', async (version, marks) => {
  const agent = (await createScene()).startAgent('opencode');
  await agent.hook('start', { version });
  expect([agent.record().kind, agent.marks()]).toEqual(['opencode', marks]);
});
