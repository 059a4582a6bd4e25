import { describe, expect, test } from 'vitest';
import { ago, examineRows, row, verdictsOn } from '../../support/tables.mjs';

const SERVER = 'node /x/node_modules/.bin/notes-mcp';
const BROWSER = 'chromium --headless --user-data-dir=/tmp/playwright_chromiumdev_profile-a';

describe('one parentless process', () => {
  test.each([
    ['reap', SERVER, {}],
    ['review', SERVER, { age: 4 }],
    ['review', SERVER, { detached: true }],
    ['review', `${SERVER} --daemon`, {}],
    ['review', SERVER, { stdin: 'peer-alive' }],
    ['review', SERVER, { ignoresHangup: true }],
    ['review', SERVER, { sid: 10, stdin: 'null', stdout: 'null' }],
    ['reap', SERVER, { sid: 10, stdin: 'peer-gone', stdout: 'peer-gone' }],
    ['review', SERVER, { stdin: 'peer-gone', stdout: 'file' }],
    ['review', SERVER, { stdin: 'peer-gone', stdout: 'peer-alive' }],
    ['review', SERVER, { stdin: 'null', stdout: 'null', tty: 'pts/1' }],
    ['reap', SERVER, { stdin: 'peer-gone', stdout: 'peer-gone', tty: 'pts/1' }],
    ['reap', BROWSER, { sid: 10, stdin: 'null', stdout: 'null' }],
    ['review', SERVER, { listens: [8000] }],
    ['reap', SERVER, { listens: [8000], stdin: 'peer-gone' }],
    ['review', SERVER, { listens: [8000], stdin: 'peer-gone', clients: 1 }],
    ['review', `${SERVER} --transport=http`, { listens: [8000], stdin: 'peer-gone' }],
    ['reap', `${SERVER} --transport stdio`, {}],
    ['review', SERVER, { unread: ['sockets'] }],
    ['review', SERVER, { unread: ['environment'] }],
    ['review', SERVER, { unread: ['service'] }],
    ['reap', SERVER, { unread: ['terminal'] }],
    [undefined, SERVER, { service: 'systemd' }],
    [undefined, SERVER, { user: 'guest' }],
    [undefined, SERVER, { user: undefined }],
    [undefined, SERVER, { start: NaN }],
    ['reap', 'claude', {}],
    [undefined, 'claude', { tty: 'pts/1' }],
    ['review', 'claude', { unread: ['terminal'] }],
    ['reap', 'claude --input-format stream-json', { unread: ['terminal'] }],
    ['review', 'claude --input-format stream-json', { tty: 'pts/1', stdin: 'peer-gone' }],
    ['review', 'claude -p fix', { stdout: 'file' }],
    ['review', 'claude -p fix', {}],
    ['reap', 'claude -p fix', { stdout: 'peer-gone' }],
    ['reap', 'claude -p fix', { stdin: 'peer-gone' }],
    ['review', 'claude -p fix', { stdin: 'peer-gone', stdout: 'null' }],
    ['review', 'codex app-server', { listens: [4500] }],
    ['reap', `${BROWSER} --type=gpu-process`, {}],
    [undefined, 'chromium --type=renderer', { env: { CLAUDECODE: '1' } }],
    ['review', 'sleep 9', { env: { CODEX_CI: '1' } }],
    [undefined, 'claude', { stdin: 'terminal' }],
    ['review', 'claude --input-format stream-json', { stdin: 'file', stdout: 'file' }],
    ['reap', 'claude --input-format stream-json', { stdin: 'peer-gone', stdout: 'file' }],
    ['reap', BROWSER, {}],
    ['review', BROWSER, { listens: [9222], clients: 1 }],
    ['review', 'chromium --remote-debugging-pipe --user-data-dir=/tmp/playwright_chromiumdev_profile-a', {}],
    [undefined, 'node /srv/worker.js', {}],
  ])('%s: %s %j', (verdict, command, fields) => expect(verdictsOn([row(10, 1, command, fields)])[10]).toBe(verdict));
});

describe('parents', () => {
  test.each([
    ['reap', row(5, 1, '/usr/lib/systemd/systemd --user', { age: 999 })],
    ['reap', row(5, 1, '/init', { age: 999, user: 'root' })],
    ['reap', row(5, 1, 'python3 host.py', { age: 1 })],
    [undefined, row(5, 1, './init', { age: 999 })],
    [undefined, row(5, 1, 'python3 init.py', { age: 999, user: 'root' })],
    ['review', row(5, 1, 'tini -s -- host', { age: 999 })],
    [undefined, row(5, 1, '', { user: undefined, start: NaN })],
  ])('%s under %j', (verdict, parent) => expect(verdictsOn([parent, row(10, 5, SERVER)])[10]).toBe(verdict));

  test.each([
    ['reap', 'tini -- sh'],
    ['reap', 'sleep infinity'],
    [undefined, 'node orchestrator.js'],
    [undefined, 'sh -c notes-mcp'],
  ])('%s under "%s" as PID 1', (verdict, command) => {
    expect(verdictsOn([row(1, 0, command, { age: 999 }), row(10, 1, SERVER)])[10]).toBe(verdict);
  });

  test.each([
    ['tini -- node /x/node_modules/.bin/notes-mcp', 999],
    ['/sbin/docker-init -- entrypoint.sh', 60],
  ])('"%s" as PID 1 owns its own command, and adopts the rest', (command, age) => {
    expect(verdictsOn([row(1, 0, command, { age }), row(7, 1, SERVER), row(10, 1, SERVER, { age: 30 })])).toEqual({
      10: 'reap',
    });
  });

  test('a parent of 0, itself or a cycle is an owner', () => {
    expect(
      verdictsOn([
        row(10, 0, SERVER, { stdin: 'peer-gone' }),
        row(11, 11, SERVER),
        row(12, 13, SERVER),
        row(13, 12, SERVER),
      ]),
    ).toEqual({});
  });
});

describe('closed streams under a live parent', () => {
  const host = row(5, 0, 'node host.js', { age: 999 });
  const closed = { stdin: 'peer-gone', stdout: 'peer-gone' };

  test('end the server with its wrappers, and not the parent', () => {
    const rows = [host, row(10, 5, 'npm exec notes-mcp'), row(11, 10, 'sh -c notes-mcp'), row(12, 11, SERVER, closed)];
    expect(verdictsOn(rows)).toEqual({ 10: 'reap', 11: 'reap', 12: 'reap' });
  });

  test.each([
    ['claude -p fix', {}],
    [`${SERVER} --port 80`, {}],
    [SERVER, { stdout: 'terminal' }],
    [SERVER, { stdout: 'file' }],
    [SERVER, { stdout: 'peer-alive' }],
    [SERVER, { stdout: undefined }],
    [SERVER, { tty: 'pts/1' }],
  ])('say nothing about %s %j', (command, fields) => {
    expect(verdictsOn([host, row(10, 5, command, { ...closed, ...fields })])).toEqual({});
  });

  test.each(['-bash', 'bash deploy.sh', 'sh -c a;b', 'make all', 'xargs -n1 job', 'sudo -u dev job', SERVER])(
    'say nothing below %s, which waits',
    (command) => {
      const rows = [host, row(10, 5, command, { stdin: 'null' }), row(11, 10, SERVER, closed)];
      expect(verdictsOn(rows)).toEqual({});
    },
  );

  test('count below a container’s shell only for what it has adopted', () => {
    const init = row(1, 0, 'sh -c while sleep 1; do :; done', { age: 999, sid: 1 });
    const rows = [init, row(10, 1, SERVER, { ...closed, sid: 1 }), row(11, 1, SERVER, { ...closed, sid: 7 })];
    expect(verdictsOn(rows)).toEqual({ 11: 'reap' });
  });
});

describe('on Windows', () => {
  const BASH = '"C:\\Program Files\\Git\\usr\\bin\\bash.exe" /c/tools/notes-mcp';
  test.each([
    ['reap', 'notes-mcp.exe', {}],
    [undefined, 'notes-mcp.exe', { stdin: 'peer-alive' }],
    ['review', BASH, {}],
    [undefined, BASH, { stdin: 'peer-alive' }],
    ['reap', BASH, { stdin: 'peer-gone', stdout: 'peer-gone' }],
    ['review', BASH, { stdin: 'peer-gone', stdout: 'file' }],
  ])('%s: %s with no parent and %j', (verdict, command, fields) => {
    expect(verdictsOn([row(10, 9, command, fields)], { platform: 'win32' })[10]).toBe(verdict);
  });
});

test('only a tree that nothing but its youth spares is due', () => {
  const { verdicts } = examineRows([row(10, 1, SERVER, { age: 2 }), row(11, 1, SERVER, { age: 2, clients: 1 })]);
  expect(verdicts.map(({ dueAt }) => dueAt)).toEqual([ago(-3), undefined]);
});

describe('trees', () => {
  test('a shell that also runs the server’s client is only listed', () => {
    expect(verdictsOn([row(10, 1, 'sh -c client | notes-mcp'), row(11, 10, 'client'), row(12, 10, SERVER)])).toEqual({
      10: 'review',
      11: 'review',
      12: 'review',
    });
  });

  test('descendants follow their root, apart from carriers, other users and the protected, with all below them', () => {
    const rows = [
      row(10, 1, SERVER),
      row(11, 10, 'sleep 9'),
      row(12, 10, 'tmux'),
      row(13, 12, 'bash'),
      row(14, 10, 'db'),
      row(15, 14, 'sleep 9'),
      row(16, 10, 'x', { user: 'root' }),
    ];
    expect(verdictsOn(rows, { config: { protect: ['db'] } })).toEqual({ 10: 'reap', 11: 'reap' });
  });

  test.each([
    ['a pipe', { stdout: 'peer-alive' }],
    ['a terminal of its own', { tty: 'pts/4' }],
  ])('a tree stays whose protected child has %s from it', (_, fields) => {
    const rows = [row(10, 1, SERVER), row(11, 10, 'db', fields)];
    expect(verdictsOn(rows, { config: { protect: ['db'] } })).toEqual({ 10: 'review' });
  });

  test('protecting a server protects its wrappers', () => {
    const rows = [row(10, 1, 'npm exec @scope/mcp'), row(11, 10, 'sh -c notes-mcp'), row(12, 11, SERVER)];
    expect(verdictsOn(rows, { config: { protect: ['/x/node_modules/.bin/*'] } })).toEqual({});
  });

  test('the tree that the reaper runs in is left alone', () => {
    expect(verdictsOn([row(10, 1, 'claude'), row(11, 10, 'node hook.js')], { selfPid: 11 })).toEqual({});
  });

  test('an app that shows by its renderers is left alone, whatever its name', () => {
    expect(verdictsOn([row(10, 1, '/opt/Claude/claude'), row(11, 10, '/opt/Claude/claude --type=renderer')])).toEqual(
      {},
    );
  });

  test('a browser’s unreadable sandboxed helpers do not save it', () => {
    expect(
      verdictsOn([row(10, 1, BROWSER), row(11, 10, 'chromium --type=zygote', { unread: ['sockets', 'detached'] })]),
    ).toEqual({ 10: 'reap', 11: 'reap' });
  });
});

describe('the config', () => {
  test('allow adds a program, but no carrier and nothing owned', () => {
    const rows = [row(10, 1, 'node /srv/worker.js'), row(11, 1, 'tmux'), row(12, 11, 'node /srv/worker.js')];
    expect(verdictsOn(rows, { config: { allow: ['worker.js', 'tmux'] } })).toEqual({ 10: 'reap' });
  });

  test('protect wins over allow', () => {
    expect(verdictsOn([row(10, 1, 'job')], { config: { allow: ['job'], protect: ['job'] } })).toEqual({});
  });

  test('reapDetached lifts that veto alone', () => {
    const rows = [row(10, 1, SERVER, { detached: true }), row(11, 1, SERVER, { detached: true, clients: 1 })];
    expect(verdictsOn(rows, { config: { reapDetached: true } })).toEqual({ 10: 'reap', 11: 'review' });
  });
});

describe('under a live owner', () => {
  const copies = (n, command, fields = () => ({})) => [
    row(5, 0, 'host', { age: 999 }),
    ...Array.from({ length: n }, (_, index) => row(10 + index, 5, command, fields(index))),
  ];
  const kinds = (rows) => examineRows(rows).verdicts.map(({ kind }) => kind);

  test('four copies are a pile-up, and three are not', () => {
    expect(kinds(copies(4, SERVER))).toEqual(Array(4).fill('pile-up'));
    expect(kinds(copies(3, SERVER))).toEqual([]);
  });

  test('agents in terminals of their own are no pile-up', () => {
    expect(kinds(copies(4, 'claude', (index) => ({ tty: `pts/${index}` })))).toEqual([]);
  });

  test('a stopped agent is listed', () => {
    expect(kinds(copies(1, 'claude', () => ({ state: 'stopped', tty: 'pts/0' })))).toEqual(['stopped']);
  });
});
