// Leaks that neither a name nor a count gives away.
import { describe, expect, test } from 'vitest';
import { claudeEnv, row, session, verdictsOn } from '../../support/tables.mjs';

const HOUR = 3_600_000;
const alone = (command, fields, options) => verdictsOn([row(10, 1, command, fields)], options)[10];

describe('an agent whose terminal has been hung up', () => {
  const lost = { stdin: 'null', stdout: 'null' };
  const verdictOn = ({ shell = '-zsh', ofShell, agent = 'claude', ofAgent, below = [], options }) =>
    verdictsOn(
      [
        row(5, 1, 'python3 terminal.py'),
        row(10, 5, shell, { sid: 10, pgid: 10, ...lost, ...ofShell }),
        row(11, 10, agent, { sid: 10, pgid: 11, ...lost, ...ofAgent }),
        ...below,
      ],
      options,
    );

  test('is ended, and its shell is not', () => expect(verdictOn({})).toEqual({ 11: 'reap' }));

  test.each([{ ignoresHangup: true }, { sid: 13, stdout: 'null' }])(
    'stays while it runs a detached job: %j',
    (sign) => {
      const below = [row(12, 11, 'bash -c ./both.sh', { sid: 12, stdout: 'file' }), row(13, 12, 'node db.js', sign)];
      expect(verdictOn({ below })[13]).toBe('review');
      expect(verdictOn({ below: below.slice(0, 1) })[12]).toBe('reap');
    },
  );

  test.each([
    ['its shell is driven through a pipe', { ofShell: { stdin: 'peer-alive' } }],
    ['its shell has a terminal', { ofShell: { tty: 'pts/1' } }],
    ['its shell runs a command', { shell: 'bash -c "claude; notify"' }],
    ['its shell has no job control', { ofAgent: { pgid: 10 } }],
    ['its parent is no shell', { shell: 'node runner.js' }],
    ['it was given a task', { agent: 'claude -p tidy' }],
    ['it writes to a file', { ofAgent: { stdout: 'file' } }],
    ['it is under nohup', { ofAgent: { ignoresHangup: true } }],
    [
      'it is controlled remotely',
      { options: { sessions: [session('claude', 11, 'live', { age: 60, isRemote: true })] } },
    ],
  ])('stays where %s', (_, change) => expect(verdictOn(change)[11]).not.toBe('reap'));
});

describe.each([
  '/tmp/go-build3104/b001/shop.test -test.paniconexit0',
  '/home/dev/shop/target/debug/deps/shop-0123456789abcdef --nocapture',
])('the test binary %s', (command) => {
  const inState = (state, fields, more = '') =>
    alone(command + more, { env: claudeEnv(5), ...fields }, { sessions: [session('claude', 5, state)] });

  test('is ended once its runner and its session are gone', () => expect(inState('ended')).toBe('reap'));

  test('stays where someone may want it', () => {
    const verdicts = [
      alone(command, {}),
      inState('live'),
      inState('ended', { stdout: 'file' }),
      inState('ended', { stdout: 'peer-alive' }),
      inState('ended', { ignoresHangup: true }),
      inState('ended', { env: claudeEnv(5, { _: command.split(' ')[0] }) }),
      inState('ended', {}, ' -test.fuzz=Parse --bench'),
    ];
    expect(verdicts).not.toContain('reap');
  });
});

describe('a parentless program without a name', () => {
  const busy = { cpuPercent: 99, cpuMs: HOUR };
  const listener = { listens: [8123], clients: 0, stdin: 'null', stdout: 'peer-gone' };

  test.each([busy, listener])('is listed by what it does: %j', (fields) => {
    expect(alone('python3 thing.py', fields)).toBe('review');
    for (const sign of [
      { ignoresHangup: true },
      { service: 'systemd' },
      { hasWindow: true },
      { attachments: [{ kind: 'window', peers: [] }] },
      { tty: 'pts/1' },
      { stdout: 'peer-alive' },
      { sid: 10, stdout: 'null' },
      { age: 1 },
    ]) {
      expect([sign, alone('python3 thing.py', { ...fields, ...sign })]).toEqual([sign, undefined]);
    }
    expect(alone('/usr/libexec/tracker-miner-fs-3', fields)).toBe(undefined);
  });

  test('is not listed for a moment’s work, or while it has a client', () => {
    expect(alone('python3 thing.py', { cpuPercent: 99, cpuMs: 2000 })).toBe(undefined);
    expect(alone('python3 thing.py', { ...listener, clients: 1 })).toBe(undefined);
  });
});

describe('a server that a live agent has started twice', () => {
  const twice = (command, first, second) =>
    verdictsOn([
      row(5, 1, '-bash', { tty: 'pts/1', age: 99 }),
      row(10, 5, 'claude', { tty: 'pts/1', age: 90 }),
      row(11, 10, command, { cwd: '/shop', ...first }),
      row(12, 10, command, { cwd: '/shop', age: 20, ...second }),
    ]);

  test('has its first copy listed', () => {
    expect(twice('notes-mcp')).toEqual({ 11: 'review' });
    expect(twice('node dev.js', { listens: [5173] }, { listens: [5174] })).toEqual({ 11: 'review' });
  });

  test('is not where they began together, differ in folder, or the first is in use', () => {
    expect(twice('notes-mcp', {}, { age: 59.9 })).toEqual({});
    expect(twice('notes-mcp', {}, { cwd: '/blog' })).toEqual({});
    expect(twice('notes-mcp', { cpuPercent: 40 })).toEqual({});
    expect(twice('node dev.js', { listens: [5173], clients: 1 })).toEqual({});
    expect(twice('sleep 9000')).toEqual({});
  });
});

test.each([
  'kilo serve --port 0',
  'agy --acp',
  '/x/node_modules/@github/copilot-linux-x64/copilot-runtime --stdio',
  '/opt/devin/devin-desktop /x/node_modules/@github/copilot/index.js --headless --stdio',
  'docker run -i --rm node:22 npx -y notes-mcp',
  'docker run -i --rm postgres psql',
])('"%s" is seen once its client has gone', (command) => {
  expect(alone(command, { stdin: 'peer-gone', stdout: 'peer-gone' })).toBeDefined();
});

test.each(['kilo notes.txt', '/opt/devin/devin-desktop', 'opencode serve --service'])(
  '"%s" is left alone',
  (command) => {
    expect(alone(command, { stdin: 'peer-gone', stdout: 'peer-gone' })).toBe(undefined);
  },
);
