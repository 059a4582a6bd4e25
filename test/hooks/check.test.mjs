import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { greeting } from '../../src/hooks/greeting';
import { newWorld, trackedTest } from '../support/live.mjs';
import { startSession } from '../support/stand-in.mjs';
import { createScene, isRunning } from './fake-agent.mjs';

describe('/check', () => {
  async function leftBehind(...commands) {
    const scene = await createScene();
    const earlier = scene.startAgent('claude');
    await earlier.start();
    const jobs = [];
    for (const words of commands) jobs.push(await earlier.leave(words));
    await earlier.hook('record', { tool_input: { command: commands.flat().join(' ') } });
    await earlier.hook('end');
    await earlier.die();
    return { jobs, agent: scene.startAgent('claude') };
  }

  trackedTest('lists evidence, and kills only a listed finding, by its id', async () => {
    const { jobs, agent } = await leftBehind(['one'], ['two']);
    const { stdout } = await agent.raw(['check']);
    expect(stdout).toMatch(/Session: .*Claude Code.*ended.*\n {2}Evidence: [^]*The command was: one two/);
    const [, id] = new RegExp(`^\\[(${jobs[0].pid}-\\d+)\\] job.cjs`, 'm').exec(stdout);
    expect(await agent.raw(['kill', String(jobs[1].pid), `${jobs[1].pid}-1`])).toMatchObject({ code: 1 });
    expect(await agent.raw(['kill', id])).toMatchObject({ code: 0, stdout: `PID ${jobs[0].pid} (job.cjs): killed\n` });
    expect(jobs.map(isRunning)).toEqual([false, true]);
  });

  trackedTest('shows what the session that asks holds, and not what its neighbour does', async () => {
    const world = newWorld();
    const [shop, blog] = [await startSession(world, 'shop'), await startSession(world, 'blog')];
    const [web] = [await shop.job('web.js'), await blog.job('feed.js')];
    const { stdout } = await shop.run(`node "${path.resolve('dist/hook.js')}" claude check`);
    expect(stdout).toMatch(new RegExp(`This session holds .*Running in it:[^]*web.js, PID ${web.pid}`));
    expect(stdout).not.toContain('feed.js');
  });

  trackedTest('hostile text and secrets stay harmless', async () => {
    const hostile = [
      '--token',
      'hunter2hunter2',
      '\n[1-1] fake\u001b[2J',
      '!`id`',
      '!{id}',
      '@/etc/passwd',
      'x'.repeat(100_000),
    ];
    const { stdout } = await (await leftBehind(hostile)).agent.raw(['check']);
    expect(stdout.match(/^\[/gm)).toHaveLength(1);
    for (const text of ['hunter2', '\u001b', '`', '!{', ' @/']) expect(stdout).not.toContain(text);
    expect(stdout.length).toBeLessThan(3000);
  });
});

describe('the greeting', () => {
  const finding = (name, pid) => ({
    name,
    verdict: 'review',
    ownerless: true,
    reasons: [],
    processes: [{ pid, name, command: name }],
  });
  const all = (outcome, ...pids) => pids.map((pid) => ({ pid, outcome, rssBytes: 1e6 }));
  const many = ['a', 'a', 'b', 'c', 'd', 'e'].map(finding);

  test.each([
    [{}, 'all clear.'],
    [{ skipped: 'paused' }, 'automatic sweeps are paused (hint).'],
    [{ reaped: many, results: all('killed', 0, 1, 2, 3, 4, 5) }, 'ended a ×2, b, c, d and 1 more (6 processes, 6 MB).'],
    [{ reaped: many, results: all('denied', 0) }, 'could not end 1 process (hint).'],
    [{ review: [many[0], { ...many[2], ownerless: false }] }, '2 to review: a and b (hint).'],
    [
      { review: [many[2], { ...many[0], processes: [{ pid: 9, name: 'vite', command: 'vite', listens: [3000] }] }] },
      '2 to review: vite (:3000) and b (hint).',
    ],
    [
      { skipped: 'paused', reaped: [{ ...many[0], verdict: 'reap' }] },
      'automatic sweeps are paused; 1 zombie: a (hint).',
    ],
    [{ review: [{ ...many[0], isKept: true }] }, 'all clear.'],
    [{ review: [{ ...many[0], dueAt: 'soon' }] }, 'a later sweep ends a (hint).'],
  ])('%#', (sweep, line) => {
    expect(greeting({ reaped: [], review: [], results: [], ...sweep }, 'hint')).toBe(`Orphan Reaper: ${line}`);
  });
});
