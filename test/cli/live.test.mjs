// The commands that act on, or account for, real processes.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isLinux, newWorld } from '../support/live.mjs';
import { isAlive } from '../support/world.mjs';

describe.runIf(isLinux)('on real processes', () => {
  test('explain accounts for an orphan, an owned process and a missing one', async () => {
    const world = newWorld();
    const [orphan, owned] = [await world.strand(world.server()), await world.start(world.server())];
    expect(await world.json(['explain', String(orphan.pid)])).toMatchObject({
      verdict: 'review',
      reasons: expect.arrayContaining(['It is younger than 5m']),
    });
    expect((await world.reaper(['explain', String(owned.pid)])).stdout).toMatch(
      new RegExp(`left alone\n  - It has a live owner, .* \\(${process.pid}\\)`),
    );
    expect(await world.reaper(['explain', '999999999'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No process has PID'),
    });
  });

  test('a program protected by its PID is neither swept nor killed, until that is undone', async () => {
    const world = newWorld();
    const pid = String((await world.strand(world.server())).pid);
    expect(await world.json(['protect', 'add', pid])).toMatchObject({ protect: ['mcp-server-memory'] });
    expect((await world.sweep()).results).toEqual([]);
    expect(await world.reaper(['kill', pid])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('protected by "mcp-server-memory"'),
    });
    await world.json(['protect', 'remove', pid]);
    expect((await world.json(['kill', pid])).results).toMatchObject([{ outcome: 'killed' }]);
    expect((await world.reaper(['history'])).stdout).toMatch(
      /skipped[^]*killed +\d+ +mcp-server-memory .* By you. It was chosen by hand/,
    );
  });

  test('a rule from a PID names the script below the shell, and not its namesake in another project', async () => {
    const world = newWorld();
    const start = (project) =>
      world.start(['bash', '-c', `"${process.execPath}" index.js; true`], {
        cwd: path.dirname(world.write(`${project}/index.js`)),
      });
    const [shop, blog] = [await start('shop'), await start('blog')];
    expect(await world.json(['protect', 'add', String(shop.child.pid)])).toMatchObject({
      protect: [`${world.home}/shop/index.js`],
      matches: [{ pid: shop.pid }],
    });
    await world.reaper(['kill', String(shop.pid), String(blog.pid)]);
    expect([shop.pid, blog.pid].map(isAlive)).toEqual([true, false]);
  });

  test('with --this-project a shared launcher is protected for one project, until its line is removed', async () => {
    const world = newWorld();
    const launcher = world.write('node_modules/.bin/nodemon');
    const start = (project) =>
      world.start([process.execPath, launcher, 'api.js'], { cwd: path.dirname(world.write(`${project}/api.js`)) });
    const [shop, blog] = [await start('shop'), await start('blog')];
    const line = `nodemon api.js in ${world.home}/shop`;
    expect(await world.json(['protect', 'add', '--this-project', String(shop.pid)])).toMatchObject({
      protect: [line],
      matches: [{ pid: shop.pid }],
    });
    await world.reaper(['kill', String(shop.pid), String(blog.pid)]);
    expect([shop.pid, blog.pid].map(isAlive)).toEqual([true, false]);
    expect(await world.json(['protect', 'remove', line])).toMatchObject({ protect: [] });
  });

  test('a relative path is stored as the place that it names, and whoever adds it is told what it matches', async () => {
    const world = newWorld();
    const cwd = path.dirname(world.write('shop/server.js'));
    const { pid } = await world.start([process.execPath, 'server.js'], { cwd });
    expect((await world.reaper(['protect', 'add', './shop/'])).stdout).toBe(
      `"${cwd}" is now protected.\nIt matches 1 running process:\n• server.js (PID ${pid}) in ${cwd}\n`,
    );
    expect((await world.reaper(['protect', 'add', 'no-such-program'])).stdout).toContain('matches nothing');
  });

  test('output that cannot be written is a failure', async () => {
    const through = ['sh', '-c', '"$@" >/dev/full', 'sh'];
    expect(await newWorld().reaper(['snapshot'], { through })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('could not be written'),
    });
  });

  test('a scan clears old session records away while sweeps are paused', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { autoReap: false });
    const old = world.write('reaper/sessions/claude-5-5-old.ended', '');
    fs.utimesSync(old, 0, 0);
    await world.json(['scan']);
    expect(fs.existsSync(old)).toBe(false);
  });

  test('kill refuses the process that it runs in', async () => {
    const script = `"$0" "$1" kill $$ --json; echo "exit $?" >&2`;
    const { stdout, stderr } = await newWorld().reaper([], { through: ['sh', '-c', script] });
    expect(JSON.parse(stdout).results).toMatchObject([
      { outcome: 'skipped', reasons: ['The reaper itself runs in it'] },
    ]);
    expect(stderr).toBe('exit 1\n');
  });

  test('a snapshot is judged as the machine was, and holds no other variables', async () => {
    const world = newWorld();
    const { pid } = await world.strand(world.server(), { env: { CLAUDECODE: '1', MY_VARIABLE: 'private-value' } });
    const { stdout } = await world.reaper(['snapshot']);
    expect(stdout).not.toContain('private-value');
    const { findings } = await world.json([
      'scan',
      '--min-age',
      '0',
      '--snapshot',
      world.write('snapshot.json', stdout),
    ]);
    const { verdict, reasons } = await world.findingOf(pid);
    expect(findings.find(({ processes }) => processes[0].pid === pid)).toMatchObject({ verdict, reasons });
  });

  test('hostile command lines stay text in every output and file', async () => {
    const world = newWorld();
    const [node, script] = world.server('evil) Z 1 (\x1b[2J\n-mcp');
    const args = [
      '--token',
      'hunter2 hunter2',
      'redis://u:hunter2@h',
      '\x1b]0;x\x07\r\n[a](command:b) $(zap)',
      ...Array(10).fill('x'.repeat(100_000)),
    ];
    const { pid } = await world.strand(['bash', '-c', `exec "$@" $'\\xff\\xfe'`, 'bash', node, script, ...args]);

    const commands = [
      ['scan'],
      ['scan', '--json'],
      ['explain', String(pid)],
      ['snapshot'],
      ['sweep', '--min-age', '0'],
      ['history'],
      ['history', '--json'],
    ];
    const outputs = [];
    for (const command of commands) outputs.push((await world.reaper(command)).stdout);
    outputs.push(fs.readFileSync(path.join(world.state, 'history.jsonl'), 'utf8'));
    for (const output of outputs) {
      expect(output).toContain('evil) Z 1 (');
      expect(output).not.toMatch(/hunter2|[^\P{Cc}\n]|\n-mcp|x{5000}/u);
    }
    expect(isAlive(pid)).toBe(false);
  });
});

test.runIf(isLinux)('in a Flatpak, scan and doctor say that the machine cannot be seen', async () => {
  const [world, options] = [newWorld(), { env: { FLATPAK_ID: 'com.visualstudio.code' } }];
  expect((await world.reaper(['scan'], options)).stdout).toMatch(/^Flatpak hides every process outside/);
  expect((await world.reaper(['doctor'], options)).stdout).toMatch(/limited +Sandbox +Flatpak hides/);
  expect((await world.reaper(['scan'])).stdout).toMatch(/^No orphans found/);
});
