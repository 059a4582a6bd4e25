import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { onTerminal } from '../../cli/terminal.mjs';
import { startDockerd } from '../../support/dockerd.mjs';
import { newWorld, trackedTest as test } from '../../support/live.mjs';
import { startSession } from '../../support/stand-in.mjs';
import { until } from '../../support/until.mjs';
import { CLI, idle, isAlive } from '../../support/world.mjs';

test.for([false, true])(
  'clear parks and ends what works in a folder and nothing else (deleted: %s)',
  async (isDeleted) => {
    const world = newWorld();
    world.env.TMUX_TMPDIR = world.home;
    world.write('reaper/config.json', { protect: ['db.js'] });
    const [shop, neighbour] = [await startSession(world, 'shop'), await startSession(world, 'shop-2')];
    const cwd = shop.workspace;
    const dockerd = await startDockerd(world, onTestFinished);
    const stack = (name, folder) =>
      dockerd.run(name, {
        labels: { 'com.docker.compose.project': name, 'com.docker.compose.project.working_dir': folder },
      });
    const stacks = [stack('shop', cwd), stack('shop-2', neighbour.workspace)];
    const line = `READY=pane node ${world.write('pane.js')}`;
    execFileSync('tmux', ['-f', '/dev/null', 'new-session', '-d', '-s', 'web', '-c', cwd, line], {
      env: world.env,
      cwd: world.home,
    });
    const going = [
      shop,
      await shop.job('web.js'),
      await shop.job('mail.js', { before: 'nohup' }),
      await world.strand(world.server(), { cwd }),
      { pid: await world.ready('pane') },
    ];
    const editor = await world.start([process.execPath, world.write('bin/vim', idle())], { cwd, detached: true });
    const staying = [neighbour, await neighbour.job('web.js'), await shop.job('db.js'), editor];
    if (isDeleted) fs.rmSync(cwd, { recursive: true });

    const { stdout } = await world.reaper(['clear', './shop', '--dry-run']);
    expect(stdout).toMatch(/Would clear/);
    expect(going.every(({ pid }) => isAlive(pid))).toBe(true);

    const done = await world.reaper(['clear', 'shop/', '--yes']);
    expect(done).toMatchObject({ code: 0 });
    expect(done.stdout).toMatch(/db\.js.*protected/i);
    expect(done.stdout).toMatch(new RegExp(`${editor.pid}.* stays`));
    await until('all have gone', () => !going.some(({ pid }) => isAlive(pid)));
    expect(staying.map(({ pid }) => isAlive(pid))).toEqual([true, true, true, true]);
    expect(stacks.map((each) => each.isRunning())).toEqual([false, true]);
    expect((await world.json(['sessions'])).parked).toMatchObject(isDeleted ? [] : [{ name: 'shop' }]);
    expect(done.stdout.includes('resumed') || done.stdout.includes('Parked')).toBe(!isDeleted);
    expect(fs.existsSync(path.join(cwd, 'web.js'))).toBe(!isDeleted);
  },
);

test('clear asks first, and says that a session is at work', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop', { status: 'busy', idleMs: 0 });
  expect(await world.reaper(['clear', 'shop'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no terminal to ask on/),
  });
  const terminal = onTerminal(world, ['clear', 'shop']);
  await terminal.shows(/\[y\/N\]/);
  expect(terminal.screen()).toMatch(/at work|working/i);
  terminal.type('n\n');
  await terminal.code;
  expect(isAlive(shop.pid)).toBe(true);
});

test('the agent that calls clear stays, and its jobs there go', async () => {
  const world = newWorld();
  const shop = await startSession(world, 'shop');
  const web = await shop.job('web.js');
  const { status, stdout } = await shop.run(`node ${CLI} clear . --yes | cat`);
  expect([status, isAlive(shop.pid), isAlive(web.pid)]).toEqual([0, true, false]);
  expect(stdout).toMatch(/The session shop stays\. This command runs in it/);
  expect(stdout).not.toMatch(/cat/);
});

test('the home folder, what holds it, a file and a mistyped name are refused', async () => {
  const world = newWorld();
  fs.symlinkSync(world.home, path.join(world.home, 'link'));
  const refusals = { '.': /home folder/, '/': /home folder/, '..': /home folder/, link: /home folder/, '': /empty/ };
  for (const [folder, stderr] of Object.entries({ ...refusals, 'client.js': /not a folder/, shpo: /not a folder/ })) {
    const result = await world.reaper(['clear', folder, '--yes']);
    expect([folder, result.code, result.stderr]).toEqual([folder, 2, expect.stringMatching(stderr)]);
  }
});
