import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context.ts';
import { end, plan } from '../../../src/reaper/kill/flow.ts';
import { processTarget } from '../../../src/reaper/kill/target.ts';
import { scan } from '../../../src/reaper/scan.ts';
import { readHistory } from '../../../src/store/history.ts';
import { InputError } from '../../../src/text/errors.ts';
import { isLinux, newWorld, trackedTest } from '../../support/live.mjs';
import { until } from '../../support/until.mjs';
import { idle, isAlive, statOf } from '../../support/world.mjs';

const node = process.execPath;
const SPAWN = `const spawn = (file = 'sleep') => require('node:child_process').spawn(file, ['600'], { stdio: 'ignore' });`;

/** A program that starts one more child at each USR2. */
async function startGrowing(world, file = 'app.js') {
  const fixture = await world.start([node, world.write(file, idle(`${SPAWN} process.on('SIGUSR2', () => spawn());`))]);
  async function grow() {
    const size = fixture.members().length;
    process.kill(fixture.pid, 'SIGUSR2');
    await until('it has another child', () => fixture.members().length > size);
  }
  return { ...fixture, grow };
}

async function sessionTarget(context, pid) {
  const { key } = (await scan(context)).sessions.find(({ owner }) => owner?.pid === pid);
  return { kind: 'session', id: key };
}

describe.runIf(isLinux)('asking', () => {
  test('a plan and a no change nothing', async () => {
    const world = newWorld();
    const [context, app] = [createContext(world.env), await startGrowing(world)];
    expect((await plan(context, [processTarget(app)])).trees).toMatchObject([{ pid: app.pid }]);
    expect(await end(context, [processTarget(app)], { ask: async () => false })).toMatchObject({ isDeclined: true });
    expect([isAlive(app.pid), readHistory(context.paths)]).toEqual([true, []]);
  });

  test.each(['process', 'session'])('a %s that grows is asked about again, and only once', async (kind) => {
    const world = newWorld();
    const [context, app] = [createContext(world.env), await startGrowing(world, 'bin/claude')];
    const target = kind === 'process' ? processTarget(app) : await sessionTarget(context, app.pid);
    const asked = [];
    async function ask({ trees }, isAgain) {
      asked.push([trees[0].members.length, isAgain]);
      await app.grow();
      return true;
    }
    expect((await end(context, [target], { ask })).results).toHaveLength(3);
    expect(asked).toEqual([
      [1, false],
      [2, true],
    ]);
    expect(app.members()).toEqual([]);
  });

  test('nothing is asked about what has gone', async () => {
    const world = newWorld();
    const targets = [processTarget({ pid: 999_999_999 }), { kind: 'session', id: 'claude-1-2-3' }];
    expect(await end(createContext(world.env), targets, { ask: () => expect.unreachable() })).toMatchObject({
      results: [{ outcome: 'gone' }],
      targets: [{ message: 'The session is not running.' }],
    });
  });

  test.each([
    ['process', 'vite'],
    ['process', '-1'],
    ['constructor', '1'],
  ])('the target %s "%s" is refused', async (kind, id) => {
    await expect(end(createContext(newWorld().env), [{ kind, id }])).rejects.toThrow(InputError);
  });
});

describe.runIf(isLinux)('a session', () => {
  trackedTest('ends with its parentless jobs, however many processes come before them', async () => {
    const world = newWorld();
    const many = `require('node:child_process').spawn('sh', ['-c', 'for n in $(seq 510); do sleep 600 & done; wait']);`;
    const agent = await world.start([node, world.write('bin/claude', idle(many))]);
    await until('all have started', () => agent.members().length >= 512);
    const markers = { CLAUDECODE: '1', CLAUDE_PID: String(agent.pid) };
    await world.job(`node ${world.write('dev.js')} &`, markers);
    const other = await world.start([node, world.write('bin/claude')]);
    const context = createContext(world.env);
    await end(context, [await sessionTarget(context, agent.pid)]);
    expect(world.members()).toEqual([other.pid]);
  });

  test('leaves what is protected, says so first, and is no crash though its agent is forced', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { protect: ['sleep'] });
    const agent = await world.start([node, world.write('bin/claude', idle(`${SPAWN} spawn();`))]);
    const { pid } = agent;
    const file = world.write(`.claude/sessions/${pid}.json`, { pid, sessionId: 'a', procStart: statOf(pid).ticks });
    const context = createContext(world.env);
    const target = await sessionTarget(context, pid);
    expect(await plan(context, [target])).toMatchObject({
      targets: [{ label: 'Claude Code' }],
      trees: [{ pid, forced: [{ pid }] }],
      spared: [{ name: 'sleep', reasons: ['It is protected by "sleep"'] }],
    });
    await end(context, [target]);
    expect([isAlive(pid), agent.members().length, fs.existsSync(file)]).toEqual([false, 1, true]);
    const { sessions } = JSON.parse((await world.reaper(['snapshot'])).stdout);
    expect(sessions.find(({ owner }) => owner.pid === pid).state).toBe('ended');
  });
});
