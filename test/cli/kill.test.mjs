// The ways to say what `kill` ends, on real processes.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isInstalled, isLinux, newWorld } from '../support/live.mjs';
import { until } from '../support/until.mjs';
import { idle, isAlive, listening } from '../support/world.mjs';
import { onTerminal } from './terminal.mjs';

const alive = (...fixtures) => fixtures.map(({ pid }) => isAlive(pid));
const folderIn = (world, name) => path.dirname(world.write(`${name}/README`, ''));

describe.runIf(isLinux)('kill', () => {
  test('a port stands for its listener, and a free one for nothing', async () => {
    const world = newWorld();
    const start = () => world.start([process.execPath, world.write('web.js', idle(listening))]);
    const [web, other] = [await start(), await start()];
    const port = `:${web.port()}`;
    expect(await world.json(['explain', port])).toMatchObject({
      process: { pid: web.pid, cwd: world.home, listens: [web.port()] },
      listeners: [web.pid],
    });
    expect(await world.json(['kill', '--dry-run', port])).toMatchObject({
      dryRun: true,
      results: [],
      trees: [{ pid: web.pid, members: [{ listens: [web.port()] }] }],
    });
    expect(alive(web)).toEqual([true]);
    expect((await world.json(['kill', port])).results).toMatchObject([{ pid: web.pid, outcome: 'killed' }]);
    expect(alive(web, other)).toEqual([false, true]);

    const stderr = expect.stringContaining(`None of your processes listens on port ${web.port()}`);
    // Dry, since any program may have taken the port by now.
    expect(await world.reaper(['kill', '--dry-run', port])).toMatchObject({ code: 0, stderr });
    expect(await world.reaper(['explain', port])).toMatchObject({ code: 2, stderr });
  });

  test('--in takes the findings in a folder, however it is spelt, and nothing that is not listed', async () => {
    const world = newWorld();
    const strand = (name) => world.strand(world.server(), { cwd: folderIn(world, name) });
    const [inside, namesake, removed] = [await strand('shop/api'), await strand('shop-2'), await strand('tree')];
    const owned = await world.start(world.server(), { cwd: folderIn(world, 'shop') });
    fs.symlinkSync('shop', path.join(world.home, 'link'));
    fs.rmSync(path.join(world.home, 'tree'), { recursive: true });
    await world.json(['kill', '--in', './link/']);
    expect(alive(inside, namesake, removed, owned)).toEqual([false, true, true, true]);
    await world.json(['kill', '--in', 'tree']);
    expect(alive(namesake, removed)).toEqual([true, false]);
  });

  test('--session takes that session’s findings, and leaves a live session’s jobs', async () => {
    const world = newWorld();
    const sessions = [await world.claudeSession(), await world.claudeSession()];
    const [first, second] = [
      await world.strand(world.server(), { env: sessions[0].env }),
      await world.strand(world.server(), { env: sessions[1].env }),
    ];
    const job = await world.job(`"${process.execPath}" ${world.write('dev.js')} &`, sessions[0].env);
    const { session: key } = await world.findingOf(first.pid);
    await world.json(['kill', '--session', key]);
    expect(alive(first, second, job, ...sessions)).toEqual([false, true, true, true, true]);
    await world.json(['kill', '--session', String(sessions[1].pid)]);
    expect(alive(second, sessions[1])).toEqual([false, true]);
  });

  test('--session, --in and --review leave a suspended agent, its jobs and a live agent’s surplus servers', async () => {
    const world = newWorld();
    const servers = `for (let copy = 0; copy < 6; copy += 1) {
      const [file, ...args] = ${JSON.stringify(world.server())};
      require('node:child_process').spawn(file, args, { env: { ...process.env, READY: 'copy' + copy } });
    }`;
    const suspended = await world.start([process.execPath, world.write('a/claude')]);
    const crowded = await world.start([process.execPath, world.write('b/claude', idle(servers))]);
    for (let copy = 0; copy < 6; copy += 1) await world.ready(`copy${copy}`);
    process.kill(suspended.pid, 'SIGSTOP');
    const before = world.members();
    for (const args of [
      ['--session', String(suspended.pid)],
      ['--session', String(crowded.pid)],
      ['--in', '.'],
      ['--review'],
    ]) {
      const { results, warnings } = await world.json(['kill', ...args]);
      expect(results).toEqual([]);
      expect(warnings.join()).toMatch(/ stays, as /);
    }
    expect(world.members()).toEqual(before);
  });

  test('a preview is a tree with memory, and a result names the job once', async () => {
    const world = newWorld();
    const workers = `for (const _ of 'abc') require('node:child_process').spawn('sleep', ['600']);`;
    world.write('web.js', idle(workers));
    const { child } = await world.start(['bash', '-c', 'sleep 601 & node web.js; exit']);
    const { stdout } = await world.reaper(['kill', '--dry-run', String(child.pid)]);
    expect(stdout).toMatch(/ ├ sleep .*\n.* └ web\.js +[\d.]+ MB.*\n.*\d {4}├ sleep.*\n.*├ sleep.*\n.*\d {4}└ sleep/);
    const lines = (await world.reaper(['kill', String(child.pid)])).stdout.split('\n');
    expect(lines.slice(1, 4)).toEqual([
      expect.stringMatching(/^killed +\d+ +web\.js \(6 processes\) +[\d.]+ MB$/),
      expect.stringMatching(/^ +It was chosen by hand\.$/),
      '',
    ]);
  });

  test.each([
    ['until true; do sleep 1; done; node app.js; exit', undefined],
    ['node app.js --port 1; echo --watch', undefined],
    ['while :; do node app.js; done', 'bash'],
  ])('what may start it again in `%s`: %s', async (line, name) => {
    const world = newWorld();
    world.write('app.js');
    const { pid } = await world.start(['bash', '-c', line]);
    expect((await world.json(['kill', '--dry-run', String(pid)])).trees[0].restarter?.name).toBe(name);
  });

  test.each([
    [[], 'The picker needs a terminal'],
    [['--session', 'nobody'], 'No session is "nobody"'],
    [['--in', 'nowhere'], 'nowhere is not a folder'],
    [['--in', ''], 'must not be empty'],
    [['--review', '999999999'], 'Give either'],
    [[':70000'], 'at most 65535'],
    [['vite'], 'a PID, or a port'],
  ])('%j is refused', async (args, message) => {
    expect(await newWorld().reaper(['kill', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe.runIf(isLinux && isInstalled('script'))('kill on a terminal', () => {
  test('lists what will die, and ends it only on a yes', async () => {
    const world = newWorld();
    const orphan = await world.strand(world.server());
    for (const answer of ['\r', '\x03', 'y\r']) {
      expect(alive(orphan)).toEqual([true]);
      const terminal = onTerminal(world, ['kill', '--review']);
      await terminal.shows(new RegExp(`${orphan.pid} +mcp-server-memory[^]*Kill 1 process holding .*\\? \\[y/N\\]`));
      terminal.type(answer);
      expect(await terminal.code).toBe(0);
      expect(terminal.screen()).toContain(answer === 'y\r' ? 'Ended 1 process' : 'Nothing was ended.');
    }
    expect(alive(orphan)).toEqual([false]);
  });

  test('--yes and a PID ask nothing', async () => {
    const world = newWorld();
    const [orphan, owned] = [await world.strand(world.server()), await world.start(world.server())];
    expect(await onTerminal(world, ['kill', '--review', '--yes']).code).toBe(0);
    expect(alive(orphan, owned)).toEqual([false, true]);
    expect(await onTerminal(world, ['kill', String(owned.pid)]).code).toBe(0);
    expect(alive(owned)).toEqual([false]);
  });

  test('asks again where the tree has grown meanwhile', async () => {
    const world = newWorld();
    const grows = `process.on('SIGUSR2', () => require('node:child_process').spawn('sleep', ['600']));`;
    const orphan = await world.strand(world.server('notes-mcp', grows));
    const terminal = onTerminal(world, ['kill', '--review']);
    await terminal.shows(/Kill 1 process holding/);
    process.kill(orphan.pid, 'SIGUSR2');
    await until('its child runs', () => orphan.members().length === 2);
    terminal.type('y\r');
    await terminal.shows(/has changed[^]*Kill 2 processes/);
    expect(alive(orphan)).toEqual([true]);
    terminal.type('y\r');
    await terminal.code;
    expect(orphan.members()).toEqual([]);
  });

  test('the picker ends the rows that were ticked, and none when it is cancelled', async () => {
    const world = newWorld();
    const hold = (megabytes) => `globalThis.held = Buffer.alloc(${megabytes}e6, 1);`;
    const orphans = [
      await world.strand(world.server('small-mcp')),
      await world.strand(world.server('large-mcp', hold(120))),
      await world.strand(world.server('middle-mcp', hold(60))),
    ];
    const cancelled = onTerminal(world, ['kill']);
    await cancelled.shows(/large-mcp.*\n.*middle-mcp.*\n.*small-mcp/);
    cancelled.type(' \x03');
    expect(await cancelled.code).toBe(0);
    expect(cancelled.screen()).toContain('Nothing was chosen.');

    const terminal = onTerminal(world, ['kill']);
    await terminal.shows(/small-mcp/);
    terminal.type(' \x1b[B ');
    await terminal.shows(/(?:◉|\(\*\)).*middle-mcp/);
    terminal.type('\r');
    await terminal.shows(/Kill 2 processes holding/);
    terminal.type('yes\r');
    expect(await terminal.code).toBe(0);
    expect(alive(...orphans)).toEqual([true, false, false]);
  });
});
