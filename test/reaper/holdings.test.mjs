// What a report says of sessions, jobs and protected processes.
import { describe, expect, test } from 'vitest';
import { foldJobs } from '../../src/reaper/jobs.ts';
import { reportOn } from '../../src/reaper/scan.ts';
import { ago, examineRows, NOW, row, session } from '../support/tables.mjs';

const report = (rows, options) => reportOn(examineRows(rows, options));
const pidsOf = ({ processes }) => processes.map(({ pid }) => pid);
const agent = (pid, ppid, fields) => row(pid, ppid, 'claude', { age: 120, tty: 'pts/1', ...fields });
const shell = (pid, ppid, script) => row(pid, ppid, `bash -c ${script}`, { argv: ['bash', '-c', script] });
const tool = (pid, ppid, quoted) => shell(pid, ppid, `source /s.sh && eval ${quoted} < /dev/null && pwd -P >| /tmp/c`);

describe('a session', () => {
  test('counts its agent, and an agent in a window’s terminal is not the window’s too', () => {
    const window = (pid) => session('window', pid, 'live', { terminals: [{ pid: 20, start: ago(130) }] });
    const { sessions } = report(
      [
        row(10, 1, 'node host.js', { age: 120, rssBytes: 1 }),
        row(11, 1, 'node host.js', { age: 120, rssBytes: 2 }),
        row(20, 1, '-bash', { age: 130, tty: 'pts/1' }),
        row(21, 20, 'node web.js', { rssBytes: 10, listens: [3000] }),
        agent(30, 20, { rssBytes: 100, cpuPercent: 5 }),
        row(31, 30, 'node api.js', { rssBytes: 1000, cpuPercent: 7, listens: ['/tmp/s', 9000, 80] }),
      ],
      { sessions: [window(10), window(11), session('claude', 30, 'live', { idleSince: NOW - 5000 })], selfPid: 11 },
    );
    expect(sessions.map(pidsOf)).toEqual([[], [21], [31]]);
    expect(sessions).toMatchObject([
      { memoryBytes: 1, listens: [] },
      { memoryBytes: 12, listens: [3000] },
      { memoryBytes: 1100, cpuPercent: 12, listens: [80, 9000, '/tmp/s'], idleMs: 5000, ownerProcess: { pid: 30 } },
    ]);
  });

  test('that runs inside an editor does not count the editor as its own', () => {
    const sessions = [session('claude', 10, 'live', { isShared: true }), session('window', 10, 'live')];
    const rows = [row(10, 1, 'node host.js', { age: 120, rssBytes: 500 })];
    expect(report(rows, { sessions }).sessions).toMatchObject([
      { owner: undefined, ownerProcess: undefined, memoryBytes: 0 },
      { ownerProcess: { pid: 10 }, memoryBytes: 500 },
    ]);
  });

  test('has a name that no other of its agent has', () => {
    const live = (pid, fields) => session('claude', pid, 'live', { workspace: '/work/shop', ...fields });
    const sessions = [live(30), live(31), live(32, { name: 'fix-login' }), live(33, { workspace: 'C:\\work\\blog' })];
    const rows = sessions.map(({ owner }) => agent(owner.pid, 1));
    expect(report(rows, { sessions }).sessions.map(({ name }) => name)).toEqual([
      'shop (30)',
      'shop (31)',
      'fix-login',
      'blog',
    ]);
  });

  test('does not show our own hooks, but does show what only mentions them', () => {
    const runtime = '/home/dev/.local/share/orphan-reaper/runtime';
    const rows = [
      agent(30, 1),
      shell(31, 30, `'${runtime}/orphan-reaper-hook' claude start`),
      row(32, 31, 'ps -A'),
      row(33, 30, `node ${runtime}/copies/0.1.0-x/hook.js claude start`),
      row(34, 30, `less ${runtime}/orphan-reaper-hook`),
      row(35, 30, 'node /work/shop/hook.js'),
    ];
    expect(pidsOf(report(rows, { sessions: [session('claude', 30, 'live')] }).sessions[0])).toEqual([34, 35]);
  });
});

describe('a job', () => {
  const jobsOf = (...rows) =>
    foldJobs(report([agent(30, 1), ...rows], { sessions: [session('claude', 30, 'live')] }).sessions[0].processes);

  test('is named for the program below its wrappers, and keeps what was typed', () => {
    const [job] = jobsOf(
      tool(31, 30, `'PORT=1 npm run dev > '"'"'a;b.log'"'"' 2>&1'`),
      row(32, 31, 'npm run dev'),
      shell(33, 32, 'vite'),
      row(34, 33, 'node /w/node_modules/.bin/vite', { listens: [5173], rssBytes: 5 }),
      row(35, 34, '/w/node_modules/esbuild/bin/esbuild --service', { rssBytes: 2 }),
    );
    expect(job).toMatchObject({
      name: 'vite',
      command: "PORT=1 npm run dev > 'a;b.log' 2>&1",
      root: { pid: 31 },
      program: { pid: 34 },
      rest: [{ pid: 35 }],
      listens: [5173],
      memoryBytes: 7,
    });
  });

  test('of several commands is started again by its own, in its own folder', () => {
    const [job] = jobsOf(
      tool(31, 30, `'rm -r out && cd web && node "my app.js" | tee log'`),
      row(32, 31, 'tee log'),
      row(33, 31, 'node my app.js', { argv: ['node', 'my app.js', '--token', 'hunter2'], cwd: '/w/web' }),
    );
    expect(job).toMatchObject({ name: 'my app.js', command: "node 'my app.js' --token [redacted]", cwd: '/w/web' });
  });

  test.each([[['mysql', '-phunter2$']], [['bash', '-c', 'exec "$@"', '--token', 'hunter2']]])(
    'shows no secret of %j',
    (argv) => {
      const jobs = jobsOf(row(31, 30, argv.join(' '), { argv }));
      expect(jobs[0].command).toContain('[redacted]');
      expect(JSON.stringify(jobs)).not.toContain('hunter2');
    },
  );

  test('that is a loop is its shell, not its latest sleep', () => {
    expect(jobsOf(tool(31, 30, `'while :; do sleep 1; done'`), row(32, 31, 'sleep 1'))).toMatchObject([
      { name: 'bash', command: 'while :; do sleep 1; done' },
    ]);
  });

  test('is read from ps’s text where the system keeps no arguments', () => {
    const { command } = tool(31, 30, `'npx vite'`);
    expect(jobsOf(row(31, 30, command), row(32, 31, 'node /w/node_modules/.bin/vite'))[0].command).toBe('npx vite');
  });
});

test('each protect rule has what it matches and all below that, once', () => {
  const rows = [
    row(40, 1, 'node /w/db.js'),
    row(41, 40, 'redis-server'),
    row(42, 41, 'cat'),
    row(50, 1, 'redis-server'),
  ];
  const spared = report(rows, { config: { protect: ['redis-server', 'db.js', 'unused'] } }).protected;
  expect(spared.map((each) => [each.rule, pidsOf(each)])).toEqual([
    ['redis-server', [50]],
    ['db.js', [40, 41, 42]],
    ['unused', []],
  ]);
});
