// Wine's schtasks.exe stores a task as a file but never starts it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { createWorld, dist, isAlive, until, withoutEchoedLabel } from './rig/world.mjs';

const SYSTEM = path.join(process.env.SystemRoot, 'System32');
const TASKS = path.join(SYSTEM, 'Tasks');
// Apart, because Wine's cmd.exe, unlike Microsoft's, drops a % from the value of %~dp0.
const AWKWARD = ["R&D (it's) é日本", "R&D (it's) 100%"];

const tasks = () => (fs.existsSync(TASKS) ? fs.readdirSync(TASKS) : []);

// The service that schtasks.exe starts on demand would otherwise inherit, and hold, the first caller's pipes.
before(() => spawnSync(path.join(SYSTEM, 'schtasks.exe'), ['/delete', '/tn', 'none', '/f'], { stdio: 'ignore' }));

function createUser(t, name = AWKWARD[0]) {
  const world = createWorld(t);
  const home = (process.env.ORPHAN_REAPER_HOME = path.join(world.folder, name));
  world.write(path.join(name, 'config.json'), '{ "minAge": "0s" }');
  t.after(() => {
    fs.rmSync(TASKS, { recursive: true, force: true });
    fs.mkdirSync(TASKS);
  });
  const env = { ORPHAN_REAPER_SELF_INSTALL: '1' };
  const event = { session_id: 'one', hook_event_name: 'SessionStart', source: 'startup', cwd: world.folder };
  const flag = path.join(home, 'schedule', 'self-install.json');
  return {
    ...world,
    home,
    flag,
    event: JSON.stringify(event),
    run: () => world.node([path.join(dist, 'cli.js'), 'run', '--', process.execPath, '-e', 'process.exit(7)'], { env }),
    hook: () => world.node([path.join(dist, 'hook.js'), 'claude', 'start'], { env, input: JSON.stringify(event) }),
    reached: (state) =>
      until(`the flag to say ${state}`, () => fs.existsSync(flag) && fs.readFileSync(flag, 'utf8').includes(state)),
  };
}

/** Runs the task's action, in its working folder and with none of our variables. */
function startTask(home, { PATH = SYSTEM } = {}) {
  const xml = fs.readFileSync(path.join(home, 'schedule', 'task.xml'), 'utf16le');
  const read = (name) => new RegExp(`<${name}>(.*)</${name}>`).exec(xml)[1].replaceAll('&amp;', '&');
  return spawnSync(read('Command'), read('Arguments').split(' '), {
    cwd: read('WorkingDirectory'),
    env: { PATH },
    encoding: 'utf8',
  });
}

const behindCmd = (argv) => [path.join(SYSTEM, 'cmd.exe'), '/d', '/c', ...argv];

function installFromEditor(user, folder) {
  const editor = user.write(path.join(folder, 'editor.exe'), fs.readFileSync(process.execPath));
  assert.equal(spawnSync(editor, [path.join(dist, 'cli.js'), 'schedule', 'install']).status, 0);
  return editor;
}

for (const name of AWKWARD) {
  test(`the task's command sweeps, with no Node on PATH, for the user ${name}`, async (t) => {
    const user = createUser(t, name);
    installFromEditor(user, path.join(name, 'Programs'));
    assert.equal(tasks().length, 1);
    const orphan = await user.strand({ script: user.write('notes-mcp.cjs'), wrap: behindCmd });
    const { status, stderr } = startTask(user.home);
    assert.equal(status, 0, stderr);
    assert.equal(isAlive(orphan.pid), false);
    const { scheduler, lastRun } = await user.reaperJson('schedule', 'status');
    assert.deepEqual([scheduler, lastRun.outcome], ['task-scheduler', 'swept']);
    await user.reaperJson('schedule', 'uninstall');
    assert.deepEqual(tasks(), []);
  });
}

// The non-ASCII folder adds the lines that switch the code page. They run here, but Wine's cmd.exe ignores the switch.
test('the launcher falls back to Node on PATH once the editor has gone, and passes the exit code on', (t) => {
  const user = createUser(t);
  fs.rmSync(installFromEditor(user, 'éditeur'));
  assert.notEqual(startTask(user.home).status, 0);
  const PATH = path.dirname(process.execPath);
  assert.equal(startTask(user.home, { PATH }).status, 0);
  fs.writeFileSync(path.join(user.home, 'config.json'), '{ "typo": 1 }');
  assert.equal(startTask(user.home, { PATH }).status, 1);
});

test("the hook's launcher passes its arguments and input on", (t) => {
  const user = createUser(t);
  installFromEditor(user, 'Programs');
  const args = ['/d', '/c', '.\\orphan-reaper-hook.cmd', 'claude', 'start'];
  const options = { cwd: path.join(user.home, 'runtime'), input: user.event, encoding: 'utf8' };
  assert.match(spawnSync(path.join(SYSTEM, 'cmd.exe'), args, options).stdout, /"systemMessage":"Orphan Reaper/);
});

test("with its Node gone, the hook's launcher succeeds, and says why only to a person", (t) => {
  const user = createUser(t);
  fs.rmSync(installFromEditor(user, 'Programs'));
  const options = { cwd: path.join(user.home, 'runtime'), input: user.event, encoding: 'utf8', env: { PATH: SYSTEM } };
  const launch = (action) =>
    spawnSync(path.join(SYSTEM, 'cmd.exe'), ['/d', '/c', '.\\orphan-reaper-hook.cmd', 'claude', action], options);
  const [start, check] = [launch('start'), launch('check')];
  assert.deepEqual([start.status, withoutEchoedLabel(start.stdout), check.status], [0, '', 0]);
  assert.match(check.stdout, /Orphan Reaper cannot start/);
  options.env.PATH = path.dirname(process.execPath);
  assert.match(launch('start').stdout, /"systemMessage":"Orphan Reaper/);
});

const notices = (results) => results.filter(({ stdout, stderr }) => /added a scheduled task/.test(stdout + stderr));

for (const [caller, exitCode] of [
  ['run', 7],
  ['hook', 0],
]) {
  test(`the first ${caller} installs it, once, and the person is told once`, async (t) => {
    const user = createUser(t);
    const results = await Promise.all([user[caller](), user[caller](), user[caller]()]);
    await user.reached('installed');
    assert.equal(tasks().length, 1);
    assert.equal((await user.reaperJson('schedule', 'status')).installedBy, caller);

    const written = fs.statSync(user.flag).mtimeMs;
    results.push(await user[caller](), await user[caller]());
    assert.equal(fs.statSync(user.flag).mtimeMs, written);
    assert.deepEqual(new Set(results.map(({ code }) => code)), new Set([exitCode]));
    assert.equal(notices(results).length, 1);
  });
}

test('it stays off once turned off', async (t) => {
  const user = createUser(t);
  await user.reaperJson('schedule', 'install');
  await user.reaperJson('schedule', 'uninstall');
  assert.deepEqual(notices([await user.run(), await user.hook()]), []);
  await user.reaper('schedule', 'self-install', 'hook');
  assert.deepEqual(tasks(), []);
});

test('a failed self-install leaves its caller alone, is not repeated, and shows in the status', async (t) => {
  const user = createUser(t);
  fs.rmSync(TASKS, { recursive: true, force: true });
  fs.writeFileSync(TASKS, 'a file, so no task can be stored');
  assert.deepEqual(await user.run(), { code: 7, stdout: '', stderr: '' });
  await user.reached('failed');
  const written = fs.statSync(user.flag).mtimeMs;
  assert.deepEqual(await user.run(), { code: 7, stdout: '', stderr: '' });
  assert.equal(fs.statSync(user.flag).mtimeMs, written);
  const { installed, problems } = await user.reaperJson('schedule', 'status');
  assert.equal(installed, false);
  assert.match(problems.join(), /could not install itself: schtasks.exe failed/);
});
