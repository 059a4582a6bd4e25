// A program must get the same chance to exit cleanly as under a plain `kill`.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isInstalled, isLinux, newWorld } from '../../support/live.mjs';
import { until } from '../../support/until.mjs';
import { idle, isAlive, statOf } from '../../support/world.mjs';

const node = process.execPath;

/** Restores the terminal and saves some time after its TERM, as agents and editors do. A second TERM ends it at once. */
const EDITOR = idle(`process.stdin.setRawMode(true).resume();
  process.once('SIGTERM', () => setTimeout(() => {
    process.stdin.setRawMode(false);
    fs.writeFileSync('saved', '');
    process.exit();
  }, 300));`);

const has = (world, name) => fs.existsSync(path.join(world.home, name));
const kill = (world, pid) => world.json(['kill', String(pid)]);

/** Types a line into an interactive shell. `job` is that shell's child, and `pid` the fixture's. */
async function typeInShell(world, line) {
  const env = { ...world.env, READY: 'app', SHELL: '/bin/bash', npm_config_update_notifier: 'false' };
  const terminal = spawn('script', ['-qfc', 'exec bash --norc', '/dev/null'], { cwd: world.home, env });
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += text));
  terminal.stdin.write(`${line}\n`);
  const pid = await world.ready('app');
  const lineage = [pid];
  while (lineage.at(-1) !== terminal.pid) lineage.push(statOf(lineage.at(-1)).ppid);
  return { pid, job: lineage.at(-3), shell: lineage.at(-2), screen: () => screen };
}

describe.runIf(isLinux && isInstalled('script'))('a job of an interactive shell', () => {
  test.each([
    ['node app.js', 'pid'],
    ['npm run plain', 'pid'],
    ['npm run plain', 'job'],
    ['npm run steps', 'job'],
    ['npm run script', 'job'],
    [`sh -c 'node app.js'`, 'job'],
    ['timeout --foreground 600 node app.js', 'job'],
    ['bash start.sh', 'pid'],
  ])('%s saves its work when its %s is killed, and the shell sees no stop', async (line, which) => {
    const world = newWorld();
    world.write('app.js', EDITOR);
    world.write('start.sh', 'node app.js\ntouch went-on\n');
    const scripts = { plain: 'node app.js', steps: 'true && node app.js; touch went-on', script: 'bash start.sh' };
    world.write('package.json', { scripts });
    const typed = await typeInShell(world, line);
    const { results } = await kill(world, typed[which]);
    expect(has(world, 'saved')).toBe(true);
    expect(results.filter(({ outcome }) => outcome !== 'killed')).toEqual([]);
    expect(typed.screen()).not.toContain('Stopped');
    if (which === 'job') expect(has(world, 'went-on')).toBe(false);
    expect(isAlive(typed.shell)).toBe(true);
  });

  test('a script does not go on to its next line', async () => {
    const world = newWorld();
    world.write('app.js');
    world.write('deploy.sh', 'node app.js\ntouch went-on\n');
    const { job, pid } = await typeInShell(world, 'bash deploy.sh');
    await kill(world, job);
    expect([isAlive(job), isAlive(pid), has(world, 'went-on')]).toEqual([false, false, false]);
  });

  test('a suspended job is continued as a whole, and cleans up', async () => {
    const world = newWorld();
    world.write('app.js', idle(`process.on('SIGTERM', () => { fs.writeFileSync('saved', ''); process.exit(); });`));
    world.write('package.json', { scripts: { dev: 'node app.js' } });
    const { job, pid, screen } = await typeInShell(world, 'npm run dev');
    process.kill(-job, 'SIGTSTP');
    await until('the shell has seen it stop', () => screen().includes('Stopped'));
    await kill(world, job);
    expect([isAlive(job), isAlive(pid), has(world, 'saved')]).toEqual([false, false, true]);
  });

  test.each([false, true])('no child escapes a job that keeps forking, detached: %s', async (detached) => {
    const world = newWorld();
    const fork = `require('node:child_process').spawn('sleep', ['600'], { stdio: 'ignore', detached: ${detached} })`;
    world.write('app.js', idle(`let left = 600; setInterval(() => left-- > 0 && ${fork}, 3);`));
    const { job, shell } = await typeInShell(world, 'node app.js');
    await kill(world, job);
    expect(world.members().toSorted()).toEqual([statOf(shell).ppid, shell].toSorted());
  });
});

describe.runIf(isLinux)('a program and its children', () => {
  const CHILD = `const child = require('node:child_process').spawn('cat');`;

  test('its children outlive its clean-up, and so does what it starts for that', async () => {
    const world = newWorld();
    const code = `${CHILD} process.on('SIGTERM', () => {
      require('node:child_process').execSync('sleep 0.5');
      child.stdout.on('data', () => { fs.writeFileSync('saved', ''); process.exit(); });
      child.stdin.write('are you there');
    });`;
    const { pid, members } = await world.start([node, world.write('app.js', idle(code))]);
    await kill(world, pid);
    expect([has(world, 'saved'), members()]).toEqual([true, []]);
  });

  test('its children get TERM too where it only waits for them', async () => {
    const world = newWorld();
    world.write('worker.js', idle(`process.on('SIGTERM', () => { fs.writeFileSync('saved', ''); process.exit(); });`));
    const code = `require('node:child_process').fork('worker.js').on('exit', () => process.exit());
      process.on('SIGTERM', () => {});`;
    const { child, members } = await world.start([node, world.write('app.js', code)]);
    await kill(world, child.pid);
    expect([has(world, 'saved'), members()]).toEqual([true, []]);
  });

  test('its last words still have their reader', async () => {
    const world = newWorld();
    const code = `process.on('SIGTERM', () => setTimeout(() => { console.log('bye'); process.exit(); }, 300));`;
    world.write('app.js', idle(code));
    const { child } = await world.start(['bash', '-c', 'node app.js | tee log'], { detached: true });
    await kill(world, child.pid);
    expect(fs.readFileSync(path.join(world.home, 'log'), 'utf8')).toBe('bye\n');
  });

  test('a child that becomes a protected program while it waits for its turn is left', async () => {
    const world = newWorld();
    world.write('reaper/config.json', { protect: ['sleep'], grace: '1m' });
    const code = `const child = require('node:child_process').spawn('sh', ['-c', 'read go; exec sleep 600']);
      process.on('SIGTERM', () => {
        child.stdin.write('go\\n');
        setInterval(() => fs.readFileSync('/proc/' + child.pid + '/comm', 'utf8') === 'sleep\\n' && process.exit(), 20);
      });`;
    const { pid, members } = await world.start([node, world.write('app.js', idle(code))]);
    await kill(world, pid);
    expect(members().map((each) => statOf(each).state)).toEqual(['S']);
  });
});
