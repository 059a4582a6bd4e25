// The design's table of leaks, beyond servers by name and crashed sessions.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ago, claudeEnv, examineRows, NOW, row, session, verdictsOn } from '../../support/tables.mjs';

const closed = { stdin: 'peer-gone', stdout: 'peer-gone' };
const alone = (command, fields, options) => verdictsOn([row(10, 1, command, fields)], options)[10];

describe('a stdio program', () => {
  test.each([
    'gitnexus mcp',
    'npm exec shadcn@latest mcp',
    'python3 -m notes --verbose mcp --root /srv',
    'notes --mcp-stdio',
    'node /srv/notes.js --transport stdio',
    'deno lsp',
    'ruff server',
    'gopls',
    'node /x/node_modules/.bin/typescript-language-server --stdio',
    'node /x/node_modules/pyright/dist/pyright-langserver.js',
    'node /x/node_modules/@zed-industries/claude-code-acp/dist/index.js',
    'goose acp',
    '/Applications/Notes.app/Contents/MacOS/Notes --mcp',
  ])('"%s" is ended only once its client has gone', (command) => {
    const options = { platform: 'darwin' };
    expect(alone(command, closed, options)).toBe('reap');
    for (const streams of [
      {},
      { ...closed, stdin: 'null' },
      { ...closed, stdout: 'file' },
      { ...closed, stdout: 'null' },
    ]) {
      expect(alone(command, streams, options)).toBe('review');
    }
    expect(alone(command, { ...closed, age: 1 }, options)).toBe('review');
  });

  test.each([
    'notes mcp add x',
    'grep -r lsp',
    'npm run mcp',
    'gopls -listen=auto',
    'notes lsp --port 9',
    'rails server',
  ])('"%s" is none', (command) => expect(alone(command, closed)).toBeUndefined());

  test('an editor’s language servers are no finding', () => {
    const servers = [11, 12, 13, 14].map((pid) => row(pid, 10, 'gopls', { stdin: 'peer-alive' }));
    expect(verdictsOn([row(10, 1, 'some-editor'), ...servers])).toEqual({});
  });
});

describe('a command that the user’s own settings start', () => {
  function settings(file, text) {
    const target = path.join(os.homedir(), file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, typeof text === 'string' ? text : JSON.stringify(text));
    onTestFinished(() => fs.rmSync(target));
  }
  const notes = { command: 'node', args: ['/srv/notes.js', 'serve'] };

  test.each([
    ['.claude.json', { projects: { '/shop': { mcpServers: { notes } } } }],
    ['.cursor/mcp.json', `\uFEFF// mine\r\n{"mcpServers": {"notes": ${JSON.stringify(notes)},},}`],
    ['.codex/config.toml', '[mcp_servers.notes]\r\ncommand = "node"\r\nargs = ["/srv/notes.js", "serve"]'],
    ['.config/opencode/opencode.json', { mcp: { notes: { command: ['node', ...notes.args] } } }],
    ['.vscode-server/data/User/mcp.json', { servers: { notes } }],
  ])('is a server, by %s', (file, text) => {
    expect(alone('/usr/bin/node /srv/notes.js serve', closed)).toBeUndefined();
    settings(file, text);
    expect(alone('/usr/bin/node /srv/notes.js serve', closed)).toBe('reap');
    expect(alone('/usr/bin/node /srv/notes.js serve')).toBe('review');
    expect(alone('/usr/bin/node /srv/notes.js import', closed)).toBeUndefined();
    expect(alone('/usr/bin/node /other/notes.js serve', closed)).toBeUndefined();
  });

  test.each([
    ['node server.js', 'node /tools/server.js'],
    ['./run serve', '/tools/run serve'],
    ['python3 -m app', 'python3 -m app'],
    ['go run .', 'go run .'],
    ['cargo run', 'cargo run'],
    ['poetry run serve', 'poetry run serve'],
    ['npx nodemon app.js', 'node /x/node_modules/.bin/nodemon app.js'],
    ['node -e require("./app")', 'node -e require("./app")'],
  ])('"%s" is that of its own folder, and not a namesake', (line, running) => {
    const [command, ...args] = line.split(' ');
    settings('.gemini/settings.json', { mcpServers: { here: { command, args, cwd: '/tools' } } });
    settings('.claude.json', { mcpServers: { anywhere: { command, args } } });
    const verdicts = [
      [line, '/tools'],
      [running, '/tools'],
      [line, '/shop'],
      [running.replace('tools', 'shop'), '/shop'],
    ];
    expect(verdicts.map(([each, cwd]) => alone(each, { ...closed, cwd }))).toEqual([
      'reap',
      'reap',
      undefined,
      undefined,
    ]);
  });

  test('is a package wherever that is installed, but no file of the same name', () => {
    const mcpServers = { a: { command: 'uvx', args: ['notes'] }, b: { command: 'npx', args: ['@acme/wiki'] } };
    settings('.gemini/settings.json', { mcpServers });
    expect(alone('python3 /home/dev/.cache/uv/archive-v0/1/bin/notes', closed)).toBe('reap');
    expect(alone('node /x/node_modules/@acme/wiki/dist/index.js', closed)).toBe('reap');
    for (const own of ['./notes', 'python3 notes.py', '/shop/bin/wiki']) {
      expect(alone(own, { ...closed, cwd: '/shop' })).toBeUndefined();
    }
  });

  test('is known below its wrappers, and a bare shell names nothing', () => {
    const mcpServers = { a: { command: 'npx', args: ['-y', 'repomix@2', 'watch'] }, b: { command: 'bash' }, c: 7 };
    settings('.gemini/settings.json', { mcpServers });
    expect(alone('node /x/_npx/1/node_modules/.bin/repomix watch', closed)).toBe('reap');
    expect(alone('bash', closed)).toBeUndefined();
  });
});

describe('a test worker', () => {
  test.each([
    ['node (vitest 3)', 'vitest worker'],
    ['node --conditions node /x/node_modules/vitest/dist/workers/forks.js', 'vitest worker'],
    ['node /x/node_modules/jest-worker/build/workers/processChild.js', 'jest worker'],
  ])('"%s" goes with its runner, in a live session too', (command, name) => {
    const rows = [row(500, 0, 'claude', { age: 120 }), row(10, 1, command, { env: claudeEnv(500), stdout: 'file' })];
    const { facts, verdicts } = examineRows(rows, { sessions: [session('claude', 500, 'live')] });
    expect(verdicts.map(({ verdict, tree }) => [verdict, facts.table.programOf(tree.root).name])).toEqual([
      ['reap', name],
    ]);
    expect(verdictsOn([row(9, 1, 'node (vitest)'), row(10, 9, command)])).toEqual({});
  });
});

describe('what a dead session left', () => {
  const ended = { sessions: [session('claude', 500, 'ended')] };
  const left = (command, fields, options = ended) => alone(command, { env: claudeEnv(500), ...fields }, options);

  test.each([
    ['reap', 'rg word /', { stdout: 'peer-gone' }],
    ['reap', 'find / -name x', { stdout: 'null' }],
    ['review', 'find / -name x -delete', {}],
    ['review', 'find / -exec rm {} ;', {}],
    ['review', 'fd -x rm', {}],
    ['review', 'rg word /', { stdout: 'file', stdoutPath: '/shop/found.txt' }],
    ['review', 'rg word /', { stdout: 'peer-alive' }],
    ['review', 'rg word /', { stdout: 'terminal' }],
    ['review', 'rg word /', { ignoresHangup: true }],
    ['review', 'rg word /', { age: 1 }],
    ['reap', 'node server.js', { isFolderDeleted: true }],
    ['review', 'node server.js', { isFolderDeleted: true, clients: 1 }],
    ['review', 'node server.js', { isFolderDeleted: true, ignoresHangup: true }],
    ['review', 'node server.js', { cwd: '/shop/tree' }],
  ])('%s: %s %j', (verdict, command, fields) => expect(left(command, fields)).toBe(verdict));

  test.each([
    ['reap', 'cd /srv && find / -name x 2>/dev/null | head'],
    ['review', 'find / -name x | head; make deploy'],
    ['review', 'find / -name x | head > found.txt'],
  ])('%s: a shell that runs "%s"', (verdict, command) => {
    const shell = row(10, 1, `bash -c ${command}`, { env: claudeEnv(500), argv: ['bash', '-c', command] });
    expect(verdictsOn([shell, row(11, 10, 'find / -name x'), row(12, 10, 'head')], ended)[10]).toBe(verdict);
  });

  test.each([
    ['reap', { OPENCODE_PID: '500' }, 'opencode'],
    ['reap', { PI_CODING_AGENT: 'true' }, 'claude'],
    ['review', { PI_CODING_AGENT: 'true' }, 'pi'],
    ['review', { COPILOT_AGENT: '1' }, '/usr/share/code/code'],
    ['review', { CODEX_THREAD_ID: 'a' }, 'codex app-server --managed-daemon'],
    ['review', { OPENCODE_PID: '500', PI_CODING_AGENT: 'true' }, 'pi'],
    ['review', { AI_AGENT: 'mine' }, 'claude'],
  ])('%s: a search marked %j, beside an older "%s"', (verdict, env, older) => {
    const rows = [row(7, 0, older, { age: 99, tty: 'pts/0' }), row(10, 1, 'rg word /', { env })];
    expect(verdictsOn(rows)[10]).toBe(verdict);
  });

  test.each([
    [{ deadSince: ago(31) }, {}, 'reap', undefined],
    [{ endedAt: ago(31), deadSince: ago(1) }, {}, 'reap', undefined],
    [{ deadSince: ago(10) }, {}, 'review', ago(-20)],
    [{}, {}, 'review', ago(-30)],
    [{ endedAt: ago(90) }, {}, 'review', ago(-30)],
    [{ deadSince: ago(31) }, { ignoresHangup: true }, 'review', undefined],
    [{ deadSince: ago(10) }, { clients: 1 }, 'review', undefined],
  ])('with reapLeftoversAfter, of a session with %j, %j', (times, fields, verdict, dueAt) => {
    const options = { sessions: [session('claude', 500, 'ended', times)], config: { reapLeftoversAfter: '30m' } };
    const job = row(10, 1, 'node server.js', { env: claudeEnv(500), stdout: 'file', ...fields });
    const [judged] = examineRows([job], options).verdicts;
    expect([judged.verdict, judged.dueAt]).toEqual([verdict, dueAt]);
  });

  test('a stale lock file is no evidence against what started long after its last event', () => {
    const crashed = (activeUntil) => ({ sessions: [session('copilot', 500, 'crashed', { activeUntil })] });
    const job = { env: { COPILOT_LOADER_PID: '500' } };
    expect([NOW, ago(90)].map((until) => alone('node server.js', job, crashed(until)))).toEqual(['reap', 'review']);
  });
});

describe('markers', () => {
  test.each([
    ['copilot', { COPILOT_AGENT: '1', AI_AGENT: 'github_copilot_vscode_agent' }],
    ['cursor', { CURSOR_EXTENSION_HOST_ROLE: 'agent-exec' }],
    [undefined, { CURSOR_EXTENSION_HOST_ROLE: 'user' }],
    ['qwen', { QWEN_CODE: '1' }],
    ['cline', { CLINE_ACTIVE: 'true' }],
    ['amp', { AGENT: 'amp' }],
    [undefined, { AGENT: '1' }],
    ['agent', { AI_AGENT: 'goose' }],
  ])('%s: %j', (kind, env) => {
    const found = examineRows([row(10, 1, 'node server.js', { env })]).verdicts;
    expect(found.map(({ verdict, tie }) => [verdict, tie.session.kind])).toEqual(kind ? [['review', kind]] : []);
  });

  test('AI_AGENT beside an agent’s own takes nothing from a crash', () => {
    const options = { sessions: [session('claude', 500, 'crashed')] };
    expect(alone('node server.js', { env: claudeEnv(500, { AI_AGENT: 'claude-code' }) }, options)).toBe('reap');
  });

  test('those of a session that a hidden script started do not speak for the script', () => {
    const rows = [
      row(10, 1, '/bin/bash ./nightly.sh', { age: 200 }),
      row(11, 10, 'node x.js', { env: claudeEnv(500) }),
    ];
    expect(verdictsOn(rows, { platform: 'darwin', sessions: [session('claude', 500, 'crashed')] })[10]).not.toBe(
      'reap',
    );
  });
});

describe('a parentless program with an agent’s name', () => {
  test.each([
    ['reap', 'opencode'],
    ['reap', '/x/node_modules/@github/copilot-linux-x64/copilot --server --stdio'],
    ['reap', 'node /x/node_modules/@qwen-code/qwen-code/cli.js --yolo'],
    ['reap', '/home/dev/.local/bin/agent --use-system-ca /home/dev/.local/share/cursor-agent/versions/1/index.js'],
    ['reap', 'node /usr/local/bin/amp'],
    ['reap', 'cline --acp'],
    ['reap', '/Applications/Notes.app/Contents/MacOS/notes-mcp'],
    ['review', 'opencode serve --port 4096'],
    ['review', 'copilot --headless --port 4321'],
    ['review', 'cline hub'],
    ['review', 'opencode run fix'],
    ['review', 'pi'],
    [undefined, 'copilot svc logs --follow'],
    [undefined, '/opt/datadog-agent/bin/agent/agent run'],
    [undefined, './pi'],
    [undefined, 'pi 1000000'],
    [undefined, 'amp notes.txt'],
    [undefined, '/Applications/OpenCode.app/Contents/MacOS/opencode'],
    [undefined, '/Applications/mcp-router.app/Contents/MacOS/mcp-router'],
  ])('%s: %s', (verdict, command) => expect(alone(command, {}, { platform: 'darwin' })).toBe(verdict));
});

describe('what is only listed', () => {
  const copies = (ppid, command, fields) => [11, 12, 13, 14].map((pid) => row(pid, ppid, command(pid), fields));
  const countOf = (rows, options) =>
    Object.values(verdictsOn(rows, options)).filter((each) => each === 'review').length;

  test.each([
    [4, (pid) => `node watch.js --port 30${pid}`, {}],
    [0, (pid) => `node job-${String.fromCharCode(100 + pid)}.js`, {}],
    [0, () => 'node watch.js', { age: 1 }],
    [0, () => 'node watch.js', { service: 'systemd' }],
    [0, () => '/usr/libexec/gvfsd', {}],
    [0, () => 'cat', { stdin: 'peer-alive' }],
    [0, () => 'bwrap --args 40 xdg-dbus-proxy', {}],
    [0, () => '/System/Library/Frameworks/Metal.framework/XPCServices/MTLCompilerService', {}],
  ])('%i of four parentless copies (%#)', (listed, command, fields) => {
    expect(countOf(copies(1, command, fields))).toBe(listed);
  });

  test.each([
    [4, 'copilot', 0],
    [0, 'copilot', 40],
    [0, 'make -j4', 0],
  ])('%i of four copies below "%s" at %i%% of a core', (listed, owner, cpuPercent) => {
    expect(countOf([row(5, 0, owner, { age: 99 }), ...copies(5, () => 'bash --norc', { cpuPercent })])).toBe(listed);
  });

  test.each([
    [2, 'claude --input-format stream-json', {}],
    [2, 'notes-mcp', {}],
    [0, 'notes-mcp', { tty: 'pts/1' }],
    [0, 'notes-mcp', { hasWindow: true }],
    [0, 'sleep 9', {}],
  ])('%i of an unknown program with "%s" below it, %j', (listed, child, fields) => {
    expect(countOf([row(10, 1, 'python3 bridge.py', fields), row(11, 10, child)])).toBe(listed);
  });
});

test('copies that were detached on purpose are no pile, and a test run is not busy', () => {
  const copies = (fields) => [10, 11, 12, 13].map((pid) => row(pid, 1, `redis-server *:70${pid}`, fields(pid)));
  expect(Object.keys(verdictsOn(copies(() => ({}))))).toHaveLength(4);
  expect(verdictsOn(copies((pid) => ({ sid: pid, isFork: true })))).toEqual({});
  expect(verdictsOn(copies(() => ({ ignoresHangup: true })))).toEqual({});

  const spinning = (fields) => [
    row(500, 1, 'claude', { age: 120, tty: 'pts/1' }),
    row(10, 1, 'pytest', { env: claudeEnv(500), cpuPercent: 100, ...fields }),
  ];
  const sessions = [session('claude', 500, 'live')];
  expect(verdictsOn(spinning({ cpuMs: 1000 }), { sessions })).toEqual({});
  expect(verdictsOn(spinning({ cpuMs: 3_000_000 }), { sessions })).toEqual({ 10: 'review' });
});
