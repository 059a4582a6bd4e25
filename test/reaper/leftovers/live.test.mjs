// Leaks that are no server by name, as real processes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { keep } from '../../../src/reaper/leftovers/keep.ts';
import { createContext } from '../../../src/reaper/context.ts';
import { newWorld, parentlessTest } from '../../support/live.mjs';
import { until } from '../../support/until.mjs';
import { idle, isAlive, statOf } from '../../support/world.mjs';

const VITEST = path.resolve('node_modules/vitest/vitest.mjs');

parentlessTest('a killed vitest loses its worker at the next sweep, and a running one keeps its own', async () => {
  const world = newWorld();
  // A test that is stuck, and so never sees its runner go.
  world.write(
    'stuck.test.mjs',
    `import fs from 'node:fs';
    test('stuck', () => {
      fs.symlinkSync(String(process.pid), process.env.READY_IN + '/' + process.env.READY);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);
    });`,
  );
  const run = () => world.start([process.execPath, VITEST, 'run', '--globals', '--pool=forks']);
  const [killed, running] = await Promise.all([run(), run()]);
  killed.child.kill('SIGKILL');
  await killed.exited;

  const { results } = await world.sweep();
  expect(results.filter(({ name }) => /vitest/.test(name))).toMatchObject([{ pid: killed.pid, name: 'vitest worker' }]);
  expect([killed, running, running.child].map(({ pid }) => isAlive(pid))).toEqual([false, true, true]);
});

parentlessTest(
  'a server that only the user’s settings name is ended, and one that a workspace names is not',
  async () => {
    const world = newWorld();
    const [mine, theirs] = ['notes.js', 'shop/tools.js'].map((name) => [process.execPath, world.write(name), 'serve']);
    const settingsFor = ([, ...args]) => ({ mcpServers: { server: { command: 'node', args } } });
    world.write('.claude.json', settingsFor(mine));
    for (const file of ['.mcp.json', '.cursor/mcp.json', '.vscode/mcp.json']) {
      world.write(`shop/${file}`, settingsFor(theirs));
    }
    const cwd = path.join(world.home, 'shop');
    const servers = [await world.strand(mine, { cwd }), await world.strand(theirs, { cwd })];
    await world.sweep({ cwd });
    expect(servers.map(({ pid }) => isAlive(pid))).toEqual([false, true]);
  },
);

parentlessTest('each editor’s and agent’s own settings file names servers', async () => {
  const world = newWorld();
  world.env.LOCALAPPDATA = path.join(world.home, 'Local');
  const apps = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const files = {
    [`${apps}/Code/User/profiles/-5f2a/mcp.json`]: 'VS Code',
    '.config/devin/mcp_config.json': 'Devin Desktop',
    '.config/kilo/kilo.json': 'Kilo',
    '.gemini/antigravity/mcp_config.json': 'Antigravity',
    'Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json': 'Claude Desktop',
  };
  const pids = [];
  for (const file of Object.keys(files)) {
    const script = world.write(`notes-${pids.length}.js`);
    world.write(file, { mcpServers: { notes: { command: 'node', args: [script] } } });
    pids.push((await world.strand([process.execPath, script])).pid);
  }
  const { findings } = await world.json(['scan', '--min-age', '0']);
  expect(pids.map((pid) => findings.find(({ processes }) => processes[0].pid === pid)?.reasons.join())).toEqual(
    Object.values(files).map((label) => expect.stringContaining(label)),
  );
});

parentlessTest('a deleted folder ends a job once its session is gone, unless the job was disowned', async () => {
  const world = newWorld();
  const [session, other] = [await world.claudeSession(), await world.claudeSession()];
  const script = world.write('server.js');
  const jobIn = (folder, { env }, more = '') =>
    world.job(`mkdir -p ${folder}; cd ${folder}; node ${script} & ${more}`, env);
  const jobs = [await jobIn('tree', session), await jobIn('stays', session), await jobIn('tree', other, 'disown')];
  world.write(`.claude/projects/shop/${other.env.CLAUDE_CODE_SESSION_ID}.jsonl`, { command: 'node x & disown' });
  fs.rmdirSync(path.join(world.home, 'tree'));
  expect((await world.sweep()).results).toEqual([]);

  await Promise.all([session.exit(), other.exit()]);
  await world.sweep();
  expect(jobs.map(({ pid }) => isAlive(pid))).toEqual([false, true, true]);
});

parentlessTest('a search that its dead session waited for is ended, and one that writes a file is not', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  execFileSync('mkfifo', [path.join(world.home, 'endless')]);
  for (const output of ['/dev/null', 'found.txt']) {
    const options = { cwd: world.home, env: { ...world.env, ...session.env }, stdio: 'ignore' };
    await once(spawn('bash', ['-c', `grep word endless >${output} &`], options), 'exit');
  }
  const greps = () => world.members().filter((pid) => fs.readFileSync(`/proc/${pid}/comm`, 'utf8') === 'grep\n');
  await until('both run', () => greps().length === 2);
  await session.exit();
  await world.sweep();
  expect(greps().map((pid) => path.basename(fs.readlinkSync(`/proc/${pid}/fd/1`)))).toEqual(['found.txt']);
});

parentlessTest('reapLeftoversAfter runs from when a session was first seen gone, and spares what is kept', async () => {
  const world = newWorld();
  world.write('reaper/config.json', { reapLeftoversAfter: '1h' });
  // A marker with no session record behind it, and a PID that no process can have.
  const start = () => world.job(`node ${world.write('server.js')} &`, { OPENCODE_PID: '99999999' });
  const [left, kept] = [await start(), await start()];
  const { dueAt } = await world.findingOf(left.pid);
  expect(Date.parse(dueAt) - Date.now()).toBeGreaterThan(50 * 60_000);
  expect((await world.sweep()).results).toEqual([]);

  await keep(createContext(world.env), (await world.findingOf(kept.pid)).processes);
  world.write('reaper/config.json', { reapLeftoversAfter: '10ms' });
  await world.sweep();
  expect([left, kept].map(({ pid }) => isAlive(pid))).toEqual([false, true]);
  expect((await world.findingOf(kept.pid)).vetoes.map(({ code }) => code)).toEqual(['kept']);
});

parentlessTest('a crash is seen in a home that only the agent’s own environment named', async () => {
  const world = newWorld();
  const agent = await world.start([process.execPath, world.write('bin/claude', idle())], {
    env: { CLAUDE_CONFIG_DIR: 'work' },
  });
  const { pid } = agent;
  world.write(`work/sessions/${pid}.json`, { pid, name: 'moved', startedAt: Date.now(), procStart: statOf(pid).ticks });
  const job = await world.job(`node ${world.write('server.js')} &`, { CLAUDECODE: '1', CLAUDE_PID: String(pid) });
  expect((await world.json(['scan'])).sessions.find(({ owner }) => owner?.pid === pid).name).toBe('moved');
  agent.child.kill('SIGKILL');
  await agent.exited;
  await world.sweep();
  expect(isAlive(job.pid)).toBe(false);
});
