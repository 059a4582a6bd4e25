// What the history keeps for Run Again.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isLinux, newWorld } from '../../support/live.mjs';
import { idle } from '../../support/world.mjs';

const TITLE = `process.title = 'next-server (v15.1.0)';`;

async function jobOf(world, pid) {
  const [{ job }] = (await world.json(['kill', String(pid)])).results;
  const history = fs.readFileSync(path.join(world.state, 'history.jsonl'), 'utf8');
  expect(history).toContain(JSON.stringify(job));
  return job;
}

describe.runIf(isLinux)('the job in the history', () => {
  test('is its command line and folder', async () => {
    const world = newWorld();
    world.write('app.js');
    const { pid } = await world.job('node app.js --port 1 &');
    expect(await jobOf(world, pid)).toEqual({ name: 'app.js', command: 'node app.js --port 1', cwd: world.home });
  });

  test.each([TITLE, `process.title = 'shopd';`])('is flagged where only a title is known: %s', async (code) => {
    const world = newWorld();
    world.write('a-long-enough-name-for-the-title.js', idle(code));
    const { pid } = await world.job('node a-long-enough-name-for-the-title.js &');
    expect(await jobOf(world, pid)).toMatchObject({ isTitle: true, cwd: world.home });
  });

  test('is its wrapper’s, though only the program that renamed itself and moved is killed', async () => {
    const world = newWorld();
    world.write('app.js', idle(`${TITLE} process.chdir('/');`));
    world.write('package.json', { scripts: { dev: 'node app.js' } });
    const { pid } = await world.job('npm run dev &', { npm_config_update_notifier: 'false' });
    expect(await jobOf(world, pid)).toEqual({ name: expect.any(String), command: 'npm run dev', cwd: world.home });
  });

  test('has the folder that it started in, flagged, where it has moved', async () => {
    const world = newWorld();
    world.write('app.js', idle(`process.chdir('/');`));
    const { pid } = await world.job('node app.js &');
    expect(await jobOf(world, pid)).toMatchObject({ command: 'node app.js', cwd: world.home, isFolderUnsure: true });
  });

  test('is the command that a hook saw', async () => {
    const world = newWorld();
    world.write('app.js', idle(TITLE));
    const session = await world.claudeSession();
    const command = 'PORT=4000 node app.js &';
    const { pid } = await world.job(command, session.env);
    await world.json(['scan']);
    const folder = path.join(world.state, 'sessions');
    const file = path.join(
      folder,
      fs.readdirSync(folder).find((name) => RegExp(`-${session.pid}-.*json$`).test(name)),
    );
    const [{ start }] = (await world.json(['kill', '--dry-run', String(pid)])).trees;
    const record = JSON.parse(fs.readFileSync(file, 'utf8'));
    fs.writeFileSync(file, JSON.stringify({ ...record, processes: [{ pid, start, startedBy: command }] }));
    expect(await jobOf(world, pid)).toEqual({
      name: expect.any(String),
      command: 'PORT=4000 node app.js',
      cwd: world.home,
    });
  });
});
