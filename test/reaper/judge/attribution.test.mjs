import { describe, expect, test } from 'vitest';
import { ago, claudeEnv, row, session, verdictsOn } from '../../support/tables.mjs';

const JOB = 'python3 job.py';
const crashed = session('claude', 500, 'crashed');
const agent = (pid, age = 120) => row(pid, 0, 'claude', { age, tty: 'pts/0' });
const jobVerdict = (fields, sessions, others = [], options) =>
  verdictsOn([row(10, 1, JOB, fields), ...others], { sessions, ...options })[10];

describe('a marked job', () => {
  test.each([
    ['crashed', 'reap'],
    ['ended', 'review'],
    ['unknown', 'review'],
  ])('of a session that is %s gets %s, with no wait', (state, verdict) => {
    expect(jobVerdict({ env: claudeEnv(500), age: 0 }, [session('claude', 500, state)])).toBe(verdict);
  });

  test('of a live session is listed only while it burns CPU', () => {
    const live = [[session('claude', 500, 'live')], [agent(500)]];
    expect(jobVerdict({ env: claudeEnv(500) }, ...live)).toBeUndefined();
    expect(jobVerdict({ env: claudeEnv(500), cpuPercent: 90 }, ...live)).toBe('review');
  });

  test('is judged by the agent process, whatever /clear did to the id', () => {
    expect(jobVerdict({ env: claudeEnv(500, { CLAUDE_CODE_SESSION_ID: 'before-clear' }) }, [crashed])).toBe('reap');
  });

  test('is not the crashed session’s when a resumed one of the same id started it', () => {
    expect(jobVerdict({ env: claudeEnv(600, { CLAUDE_CODE_SESSION_ID: 'id-500' }) }, [crashed])).toBe('review');
  });

  test('is not the job of a crashed session that had the PID only later', () => {
    expect(jobVerdict({ env: claudeEnv(500), age: 200 }, [crashed])).toBe('review');
  });

  test('belongs to the live agent that has had the PID since, not to an earlier crashed one', () => {
    expect(jobVerdict({ env: claudeEnv(500) }, [crashed], [row(500, 0, 'renamed-agent', { age: 90 })])).toBeUndefined();
  });

  test('is still reaped when a stranger got the PID after the job started', () => {
    expect(jobVerdict({ env: claudeEnv(500) }, [crashed], [row(500, 0, 'stranger', { age: 1 })])).toBe('reap');
  });

  test('is only listed when it started after the crash was seen', () => {
    expect(jobVerdict({ env: claudeEnv(500) }, [{ ...crashed, deadSince: ago(90) }])).toBe('review');
  });

  test('that was handed to a live background session is left alone', () => {
    const heir = (adopted) => [[crashed, session('claude', 600, 'live', { age: 1, adopted })], [agent(600, 1)]];
    const stdoutPath = '/tmp/claude-0/shop/00000000-0000-4000-8000-000000000001/tasks/b1.output';
    expect(jobVerdict({ env: claudeEnv(500) }, ...heir({ ids: ['id-500'], taskIds: [] }))).toBeUndefined();
    expect(jobVerdict({ env: claudeEnv(500), stdoutPath }, ...heir({ ids: [], taskIds: ['b1'] }))).toBeUndefined();
    expect(jobVerdict({ env: claudeEnv(500), stdoutPath }, ...heir({ ids: [], taskIds: ['b2'] }))).toBe('reap');
  });

  test('is found below a wrapper whose own environment cannot be seen', () => {
    expect(
      verdictsOn([row(10, 1, 'npm run dev'), row(11, 10, 'vite', { env: claudeEnv(500) })], { sessions: [crashed] }),
    ).toEqual({ 10: 'reap', 11: 'reap' });
  });

  test('is adopted by an unknown PID 1, whose other children it owns', () => {
    const rows = [
      row(1, 0, 'sh -c while sleep 1; do :; done', { age: 999 }),
      row(10, 1, JOB, { env: claudeEnv(500) }),
      row(11, 1, 'notes-mcp', { env: { CLAUDECODE: '1' } }),
    ];
    expect(verdictsOn(rows, { sessions: [crashed] })).toEqual({ 10: 'reap' });
  });

  test('under any other live parent is that parent’s', () => {
    expect(
      verdictsOn([row(5, 0, 'queue-daemon', { age: 999 }), row(10, 5, JOB, { env: claudeEnv(500) })], {
        sessions: [crashed],
      }),
    ).toEqual({});
  });
});

describe('a recorded job', () => {
  const recorded = (entry) => [{ ...crashed, processes: [{ pid: 10, start: ago(60), ...entry }] }];

  test('needs no marker', () => expect(jobVerdict({}, recorded())).toBe('reap'));
  test('is not a stranger with its PID', () => expect(jobVerdict({ age: 59 }, recorded())).toBeUndefined());
  test.each([
    { startedBy: 'python3 job.py &', detachedWith: ['disown'] },
    { startedBy: 'python3 job.py & disown' },
    { startedBy: 'python3 job.py &\\ndisown' },
    { startedBy: 'python3 job.py & : a long command that an earlier release cut…' },
  ])('is only listed with %j', (entry) => expect(jobVerdict({}, recorded(entry))).toBe('review'));
});

describe('detached on purpose', () => {
  test.each([
    ['review', { sid: 10 }],
    ['reap', { sid: 9 }],
    ['review', { sid: 10, env: claudeEnv(500, { _: '/usr/bin/python3' }) }],
    ['reap', { sid: 10, stdout: 'peer-gone', env: claudeEnv(500, { _: '/usr/bin/python3' }) }],
    ['review', { sid: 10, stdout: 'peer-gone', env: claudeEnv(500, { _: './ctl' }) }],
    ['review', { sid: 9, isFork: true }],
    ['review', { hasWindow: true }],
    ['reap', { sid: 10, stdout: 'peer-gone' }],
  ])('%s: %j', (verdict, fields) => expect(jobVerdict({ env: claudeEnv(500), ...fields }, [crashed])).toBe(verdict));

  const task = {
    stdout: 'file',
    stdoutPath: '/tmp/claude-0/shop/00000000-0000-4000-8000-000000000001/tasks/b1.output',
  };
  test.each([
    ['reap', { ...task, env: claudeEnv(500, { _: '/usr/bin/python3' }) }],
    ['review', { ...task, env: claudeEnv(500, { _: '/usr/bin/nice' }) }],
    ['review', { stdout: 'null', env: claudeEnv(500, { _: '/usr/bin/python3' }) }],
  ])('%s where ignored hang-ups are hidden: %j', (verdict, fields) => {
    expect(jobVerdict({ ...fields, unread: ['hangup'] }, [crashed])).toBe(verdict);
  });

  test('the rest of a detached job’s pipeline is spared with it', () => {
    const common = { env: claudeEnv(500), pgid: 9 };
    const rows = [
      row(10, 1, JOB, { ...common, stdout: 'peer-alive', ignoresHangup: true }),
      row(11, 1, 'tee log', { ...common, stdin: 'peer-alive' }),
      row(12, 1, JOB, common),
    ];
    expect(verdictsOn(rows, { sessions: [crashed] })).toEqual({ 10: 'review', 11: 'review', 12: 'reap' });
  });

  test('the reader of a nohup job is spared, however late it started and in whatever group', () => {
    const rows = [row(11, 1, 'tee log', { env: claudeEnv(500, { _: '/usr/bin/tee' }), stdin: 'peer-alive' })];
    expect(verdictsOn(rows, { sessions: [{ ...crashed, detachedWith: ['nohup'] }] })).toEqual({ 11: 'review' });
  });

  test('a job that no hook saw is spared if it started during a call that detached something', () => {
    const detachingCalls = [{ after: ago(61), until: ago(59), ways: ['disown'] }];
    const rows = [60, 58].map((age, index) => row(10 + index, 1, JOB, { env: claudeEnv(500), age }));
    expect(verdictsOn(rows, { sessions: [{ ...crashed, detachingCalls }] })).toEqual({ 10: 'review', 11: 'reap' });
  });

  test('a first call that detached something does not spare the servers that the agent had started', () => {
    const detachingCalls = [{ after: 0, until: ago(1), ways: ['disown'] }];
    const rows = [row(10, 1, 'notes-mcp', { env: claudeEnv(500), stdin: 'peer-gone', stdout: 'peer-gone' })];
    expect(verdictsOn(rows, { sessions: [{ ...crashed, detachingCalls }] })).toEqual({ 10: 'reap' });
  });

  test('a nohup in the transcript spares the session’s jobs, but not a server that has lost its client', () => {
    const env = claudeEnv(500, { _: '/usr/bin/claude' });
    const rows = [
      row(10, 1, JOB, { env }),
      row(11, 1, 'notes-mcp', { env, stdin: 'peer-gone', stdout: 'peer-gone' }),
      row(12, 1, 'notes-mcp', { env, stdin: 'peer-gone', stdout: 'file' }),
    ];
    const sessions = [{ ...crashed, detachedWith: ['nohup'] }];
    expect(verdictsOn(rows, { sessions })).toEqual({ 10: 'review', 11: 'reap', 12: 'review' });
  });

  test('a nohup child keeps its whole tool shell', () => {
    const rows = [row(10, 1, 'bash -c a;b', { env: claudeEnv(500) }), row(11, 10, JOB, { detached: true })];
    expect(verdictsOn(rows, { sessions: [crashed] })).toEqual({ 10: 'review', 11: 'review' });
  });
});

describe('nested sessions', () => {
  const socket = (pid) => ({ CLAUDE_CODE_MESSAGING_SOCKET: `/tmp/cc-socks/${pid}.sock` });

  test('an outer crash does not reach the process of a live inner agent', () => {
    expect(
      jobVerdict(
        { env: claudeEnv(500, socket(600)) },
        [crashed, session('claude', 600, 'live', { age: 90 })],
        [agent(600, 90)],
      ),
    ).toBeUndefined();
  });

  test('nor that of another agent of which nothing is known', () => {
    expect(jobVerdict({ env: claudeEnv(500, { CODEX_THREAD_ID: 't' }) }, [crashed])).toBe('review');
    expect(jobVerdict({ env: claudeEnv(500, { GEMINI_CLI: '1' }) }, [crashed])).toBe('review');
  });

  test('an inner crash counts although the outer session lives', () => {
    const sessions = [session('run', 400, 'live', { age: 200 }), crashed];
    expect(jobVerdict({ env: claudeEnv(500, { ORPHAN_REAPER_RUN: 'run-400' }) }, sessions)).toBe('reap');
  });

  test('a crashed run takes what an agent inside it left on a clean exit', () => {
    const sessions = [session('run', 400, 'crashed', { age: 200 }), session('claude', 500, 'ended')];
    expect(jobVerdict({ env: claudeEnv(500, { ORPHAN_REAPER_RUN: 'run-400' }) }, sessions)).toBe('reap');
  });

  test('a live session keeps the server or agent that its tool shell started, until its client is gone', () => {
    const options = { sessions: [session('claude', 500, 'live')] };
    const rows = [
      agent(500),
      row(9, 1, 'notes-mcp', { env: claudeEnv(500) }),
      row(10, 1, 'notes-mcp', { env: claudeEnv(500), stdin: 'peer-alive' }),
      row(11, 1, 'claude -p x', { env: claudeEnv(500), stdin: 'peer-gone' }),
      row(12, 1, 'notes-mcp', { env: claudeEnv(500), stdin: 'peer-gone' }),
    ];
    expect(verdictsOn(rows, options)).toEqual({ 9: 'review', 12: 'reap' });
  });
});

describe('a marker that came through a carrier attributes nothing', () => {
  const inTmux = { env: claudeEnv(500, { TMUX: '/tmp/tmux-0/default,700,0' }) };

  test('a tmux that the session started, alive or not', () => {
    expect(jobVerdict(inTmux, [crashed], [row(700, 1, 'tmux', { age: 90 })])).toBeUndefined();
    expect(jobVerdict(inTmux, [crashed])).toBeUndefined();
  });

  test('but a tmux that the agent itself ran in is no carrier', () => {
    expect(jobVerdict(inTmux, [crashed], [row(700, 1, 'tmux', { age: 999 })])).toBe('reap');
    expect(jobVerdict(inTmux, [{ ...crashed, inherited: { TMUX: inTmux.env.TMUX } }])).toBe('reap');
  });

  test('an editor that the session started', () => {
    const editor = row(700, 1, '/usr/share/code/code', { age: 90, env: claudeEnv(500) });
    expect(jobVerdict({ env: claudeEnv(500, { TERM_PROGRAM: 'vscode' }) }, [crashed], [editor])).toBeUndefined();
    expect(jobVerdict({ env: claudeEnv(500) }, [crashed], [editor])).toBe('reap');
  });

  test('a known daemon, by its process session', () => {
    expect(
      jobVerdict(
        { env: claudeEnv(500), sid: 700 },
        [crashed],
        [row(700, 1, 'watchman', { age: 90, env: claudeEnv(500) })],
      ),
    ).toBeUndefined();
  });

  test('and an unknown daemon’s job is only listed', () => {
    expect(
      jobVerdict(
        { env: claudeEnv(500), sid: 700 },
        [crashed],
        [row(700, 1, 'queued', { age: 90, env: claudeEnv(500), detached: true })],
      ),
    ).toBe('review');
  });
});

describe('an editor window', () => {
  const terminal = { ORPHAN_REAPER_TERMINAL: 'w' };
  const shell = row(20, 0, 'bash', { age: 100, tty: 'pts/1', env: terminal });
  const reloaded = [
    session('window', 300, 'ended', { ids: ['w'], terminals: [{ pid: 20, start: ago(100) }] }),
    session('window', 301, 'live', { ids: ['w'], age: 1 }),
  ];

  test.each([{ tty: 'pts/1', sid: 20 }, { sid: 20 }, { sid: 10 }, {}])(
    'never lists a job of a terminal that survived a reload: %j',
    (fields) => {
      expect(jobVerdict({ env: terminal, ...fields }, reloaded, [shell])).toBeUndefined();
    },
  );

  test.each([{ sid: 20 }, { sid: 10 }, {}])('lists the job of a closed terminal: %j', (fields) => {
    expect(jobVerdict({ env: terminal, ...fields }, reloaded)).toBe('review');
  });

  test.each([
    ['live', undefined],
    ['ended', 'review'],
    ['crashed', 'review'],
  ])('whose host is %s gives the host’s child %s', (state, verdict) => {
    expect(jobVerdict({ env: { ORPHAN_REAPER_HOST: 'window-300' } }, [session('window', 300, state)])).toBe(verdict);
  });

  test('does not shield the job of an agent that crashed in its terminal', () => {
    expect(jobVerdict({ env: claudeEnv(500, terminal) }, [...reloaded, crashed], [shell])).toBe('reap');
  });
});
