// Real leaks and real look-alikes, swept by the built command line.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isInstalled, isLinux, linuxTest, newWorld, parentlessTest, trackedTest } from '../support/live.mjs';
import { until } from '../support/until.mjs';
import { idle, isAlive, listening, statOf } from '../support/world.mjs';

const node = process.execPath;
const namesOfLiving = (fixtures) => Object.keys(fixtures).filter((name) => fixtures[name].members().length > 0);

describe.runIf(isLinux)('servers', () => {
  test('every shape of stranded server ends in one sweep, and the one with a client lives', async () => {
    const world = newWorld();
    const npm = world.write(
      'npm-cli.js',
      `process.title = 'npm exec @modelcontextprotocol/server-memory';
      require('node:child_process').spawn('sh', ['-c', '"${node}" ${world.bin('mcp-server-memory')}; true'], { stdio: 'inherit' });`,
    );
    const fixtures = {
      chain: await world.strand([node, npm, '-'.repeat(60)]),
      stubborn: await world.strand(world.server('playwright-mcp', `process.on('SIGTERM', () => {});`)),
      stopped: await world.strand(world.server('context7-mcp')),
      withChild: await world.strand(
        world.server('mcp-git', `require('node:child_process').spawn('sleep', ['600'], { stdio: 'ignore' });`),
      ),
      listening: await world.strand(world.server('mcp-dashboard', listening)),
      inUse: await world.start(world.server('mcp-in-use')),
    };
    process.kill(fixtures.stopped.pid, 'SIGSTOP');
    world.write('reaper/config.json', { grace: '200ms' });

    const { results } = await world.sweep();
    expect(namesOfLiving(fixtures)).toEqual(['inUse']);
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(8).fill('killed'));
    expect((await world.json(['history'])).entries).toMatchObject(results);
  });

  test('a young orphan, a dry run and a scan kill nothing', async () => {
    const world = newWorld();
    const { pid } = await world.strand(world.server());
    expect(await world.json(['sweep'])).toMatchObject({ results: [], findings: [{ verdict: 'review' }] });
    expect(await world.json(['sweep', '--dry-run', '--min-age', '0'])).toMatchObject({
      results: [],
      findings: [{ verdict: 'reap' }],
    });
    expect(await world.findingOf(pid)).toMatchObject({ verdict: 'reap', name: 'mcp-server-memory' });
    expect(isAlive(pid)).toBe(true);
  });

  test('a server under an unknown parent ends once both of its sockets are closed', async () => {
    const world = newWorld();
    const { pid, child } = await world.start(world.server());
    expect(await world.findingOf(pid)).toBeUndefined();
    await once(child.stdin.destroy(), 'close');
    expect(await world.findingOf(pid)).toBeUndefined();
    await once(child.stdout.destroy(), 'close');
    expect((await world.sweep()).results).toMatchObject([{ pid, outcome: 'killed' }]);
  });

  test('nothing outside the scope is touched', async () => {
    const [ours, theirs] = [newWorld(), newWorld()];
    const { pid } = await theirs.strand(theirs.server());
    expect((await ours.sweep()).results).toEqual([]);
    expect(isAlive(pid)).toBe(true);
  });
});

linuxTest('the end of a pipeline is no orphan once its input has finished', async () => {
  const world = newWorld();
  const writer = world.write('writer.js');
  const { pid } = await world.start(
    ['bash', '-c', `READY=writer "${node}" ${writer} | "${node}" ${world.bin('notes-mcp')}; sleep 600`],
    { stdio: 'ignore' },
  );
  const writerPid = await world.ready('writer');
  expect((await world.sweep()).results).toEqual([]);
  process.kill(writerPid, 'SIGKILL');
  await until('the writer has gone', () => !statOf(writerPid));
  expect(await world.findingOf(pid)).toBeUndefined();
});

parentlessTest('a parentless server is only listed while a named pipe is its input', async () => {
  const world = newWorld();
  const { pid } = await world.job(`mkfifo in; "${node}" ${world.bin('notes-mcp')} <>in &`);
  expect(await world.findingOf(pid)).toMatchObject({ verdict: 'review', vetoes: [{ code: 'input-held' }] });
});

trackedTest('a daemon of a crashed session is only listed, however it was started and wherever it writes', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  const control = world.write(
    'ctl',
    `#!${node}
    const [output, shell] = process.argv.slice(2);
    const options = { detached: true, stdio: ['ignore', output, 'ignore'], shell: shell !== undefined };
    require('node:child_process').spawn(process.execPath, ['${world.write('server.js')}'], options).unref();`,
  );
  const task = world.write(`claude-0/shop/${session.env.CLAUDE_CODE_SESSION_ID}/tasks/b1.output`, '');
  const daemons = [];
  for (const line of [
    `${control} ignore`,
    `${control} inherit`,
    `"${node}" ${control} inherit`,
    `${control} ignore sh`,
  ]) {
    daemons.push(await world.job(`${line} >${task}; true`, session.env));
  }
  await session.crash();
  const { results, findings } = await world.sweep();
  expect(results).toEqual([]);
  expect(findings.map(({ vetoes }) => vetoes.map(({ code }) => code))).toEqual(daemons.map(() => ['detached']));
});

parentlessTest('a stranded agent and browser end, and their look-alikes live', async () => {
  const world = newWorld();
  const [claude, chrome] = [world.write('bin/claude'), world.write('opt/chrome')];
  const fixtures = {
    agent: await world.strand([node, claude, '--input-format', 'stream-json']),
    browser: await world.strand([
      node,
      chrome,
      '--headless=new',
      '--user-data-dir=/tmp/playwright_chromiumdev_profile-a',
    ]),
    agentJob: await world.job(`"${node}" ${claude} --print migrate >migrate.log &`),
    daemon: await world.job(`"${node}" ${claude} daemon run &`),
    httpServer: await world.job(`"${node}" ${world.bin('playwright-mcp', listening)} --port 0 &`),
    ownBrowser: await world.job(`"${node}" ${chrome} --remote-debugging-port=9222 &`),
    worker: await world.job(`"${node}" ${world.write('mcp/worker.js')} &`),
  };
  await world.sweep();
  expect(namesOfLiving(fixtures)).toEqual(['agentJob', 'daemon', 'httpServer', 'ownBrowser', 'worker']);
});

trackedTest('a crashed session’s jobs end at once, and no others', async () => {
  const world = newWorld();
  const [crashed, exited, living] = [
    await world.claudeSession(),
    await world.claudeSession(),
    await world.claudeSession(),
  ];
  const script = `"${node}" ${world.write('job.js')}`;
  const devServer = `"${node}" ${world.write('node_modules/.bin/vite', idle(listening))}`;
  const talksToItself = idle(
    `${listening} await new Promise((done) => require('node:net').connect(fs.readFileSync(process.env.READY_IN + '/' + process.env.READY + '.port', 'utf8'), '127.0.0.1', done));`,
  );
  const fixtures = {
    script: await world.job(`${script} &`, crashed.env),
    unusedServer: await world.job(`${devServer} &`, crashed.env),
    selfClient: await world.job(`"${node}" ${world.write('self.js', talksToItself)} &`, crashed.env),
    usedServer: await world.job(`${devServer} &`, crashed.env),
    nohup: await world.job(`nohup ${script} >job.log &`, crashed.env),
    setsid: await world.job(`setsid ${script} &`, crashed.env),
    setsidUnseen: await world.job(`env setsid ${script} &`, crashed.env),
    sshAgent: await world.job(`"${node}" ${world.write('bin/ssh-agent')} &`, crashed.env),
    cleanExit: await world.job(`${script} &`, exited.env),
    live: await world.job(`${script} &`, living.env),
    bystander: await world.job(`${script} &`),
  };
  const client = net.connect(fixtures.usedServer.port(), '127.0.0.1').on('error', () => {});
  onTestFinished(() => client.destroy());
  await Promise.all([once(client, 'connect'), crashed.crash(), exited.exit()]);

  await world.json(['sweep']);
  expect(namesOfLiving(fixtures)).toEqual(Object.keys(fixtures).slice(3));
  const { sessions } = await world.json(['scan']);
  expect(sessions.find(({ owner }) => owner?.pid === living.pid)).toMatchObject({
    state: 'live',
    workspace: world.home,
    processes: [{ pid: fixtures.live.pid }],
  });
});

trackedTest.each([
  ['node job.js & disown', 'review'],
  ['node job.js &\ndisown -h', 'review'],
  ["trap '' HUP; node job.js &", 'review'],
  ['nohup other & node job.js &', 'reap'],
  ['node job.js & # no need to disown it', 'reap'],
])('with %j in its transcript, a crashed session’s job gets %s', async (command, verdict) => {
  const world = newWorld();
  const session = await world.claudeSession();
  const { pid } = await world.job(`"${node}" ${world.write('job.js')} &`, session.env);
  // The padding puts the word across two reads.
  const row = JSON.stringify({ input: { command } });
  world.write(
    `.claude/projects/shop/${session.env.CLAUDE_CODE_SESSION_ID}.jsonl`,
    `${' '.repeat(65_536 - 38)}\n${row}\n`,
  );
  await session.crash();
  expect(await world.findingOf(pid)).toMatchObject({ verdict });
});

trackedTest('a crash stays known after the agent’s file is tidied away', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  const { pid } = await world.job(`"${node}" ${world.write('job.js')} &`, session.env);
  await session.crash();
  await world.json(['scan']);
  fs.rmSync(session.file);
  expect((await world.json(['sweep'])).results).toMatchObject([{ pid, outcome: 'killed' }]);
});

trackedTest('a child with no marker is tracked once a scan has seen its ancestry', async () => {
  const world = newWorld();
  const spawner = idle(
    `require('node:child_process').spawn(process.execPath, ['${world.write('job.js')}'], { env: { ...process.env, READY: 'job' }, stdio: 'ignore' });`,
  );
  const agent = await world.start([node, world.write('bin/codex', spawner)]);
  const pid = await world.ready('job');
  await world.json(['scan']);
  agent.child.kill('SIGKILL');
  await agent.exited;
  expect(await world.findingOf(pid)).toMatchObject({
    verdict: 'review',
    kind: 'tracked',
    session: expect.stringMatching(`^codex-${agent.pid}-`),
  });
});

(isLinux && isInstalled('tmux') ? trackedTest : test.skip)(
  'a job started by hand in a tmux that a crashed session started lives',
  async () => {
    const world = newWorld();
    const session = await world.claudeSession();
    const env = { ...world.env, ...session.env, READY: 'job' };
    execFileSync(
      'tmux',
      [
        '-S',
        `${world.home}/tmux`,
        '-f',
        '/dev/null',
        'new-session',
        '-d',
        `bash -c '("${node}" ${world.write('job.js')} &); sleep 600'`,
      ],
      { env },
    );
    const pid = await world.ready('job');
    await session.crash();
    expect(await world.json(['sweep'])).toMatchObject({ results: [], findings: [] });
    expect(isAlive(pid)).toBe(true);
  },
);

trackedTest('a live session’s parentless job is listed while it burns CPU', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  const { pid } = await world.job(
    `"${node}" ${world.write('spin.js', idle('ready(); for (const end = Date.now() + 60_000; Date.now() < end; );'))} &`,
    session.env,
  );
  // On a loaded machine it gets its share of a core only now and then.
  expect(await until('it is listed', () => world.findingOf(pid), 50_000)).toMatchObject({
    kind: 'busy',
    verdict: 'review',
    ownerless: false,
  });
});

linuxTest('a server’s defunct child is explained and cannot be killed', async () => {
  const world = newWorld();
  const neglectful = `const { pid } = require('node:child_process').spawn('true');
    fs.symlinkSync(String(pid), process.env.READY_IN + '/zombie'); ready(); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);`;
  await world.start(world.server('notes-mcp', neglectful));
  const pid = await world.ready('zombie');
  await until('it is defunct', () => statOf(pid).state === 'Z');
  expect(await world.findingOf(pid)).toMatchObject({ kind: 'defunct', verdict: 'review', killable: false });
});
