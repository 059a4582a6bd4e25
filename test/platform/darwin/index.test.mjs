// The macOS back end on real processes, with scripts in place of Apple's programs.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createDarwinPlatform } from '../../../src/platform/darwin';
import { createStage, isAlive, until } from '../fixtures/stage.mjs';
import { APPLE_PS, hasPs, printing } from '../fixtures/unix-tools.mjs';

let stage;
beforeEach(() => void (stage = createStage()));
afterEach(() => (vi.useRealTimers(), stage.close()));

const jobs = (pid = '-') => printing(`PID\tStatus\tLabel\n${pid}\t0\tdev.server`);
const openFiles = (fields) => printing(`p${process.pid} fcwd n/ ${fields}`.replaceAll(' ', '\n'), 1);

/** A program that is `null` is missing. */
function mac(programs) {
  const scripts = Object.entries({ ps: APPLE_PS, launchctl: jobs(), lsof: openFiles(''), ...programs });
  const install = (name, text) => (text === null ? path.join(stage.folder, 'missing') : stage.write(name, text));
  return createDarwinPlatform(Object.fromEntries(scripts.map(([name, text]) => [name, install(name, text)])));
}

async function inspect(platform, { pid }, overrides) {
  const info = { ...(await platform.list()).processes.find((entry) => entry.pid === pid), ...overrides };
  await platform.inspectOrigin([info], new Set(['MARKER']));
  await platform.inspectActivity([[info]]);
  return info;
}

const problemsOf = async (platform) => (await platform.diagnose()).filter(({ status }) => status !== 'ok');

describe.runIf(hasPs)('macOS back end', () => {
  test("reads a launchd job's markers, folder, input and service", async () => {
    const job = await stage.start({ env: { MARKER: 'a b' } });
    const lsof = openFiles(`p${job.pid} fcwd tDIR n/Users/dev f0 tunix d0x1 n->(none)`);
    const info = await inspect(mac({ launchctl: jobs(job.pid), lsof }), job);
    expect(info).toMatchObject({ env: { MARKER: 'a b' }, cwd: '/Users/dev', stdin: 'peer-gone', service: 'launchd' });
    expect(info.unread).toEqual(['hangup']);
  });

  test.for([
    ['another process holds it', 'p77 f3 tunix d0x2 n->0x1', 'peer-alive'],
    ['nobody holds it', 'p77 f3 tunix d0x9 n->0x8', undefined],
  ])("a parentless server's peer address when %s", async ([, others, stdin]) => {
    const server = await stage.start();
    const lsof = openFiles(`p${server.pid} f0 tunix d0x1 n->0x2 ${others}`);
    expect((await inspect(mac({ lsof }), server, { ppid: 1 })).stdin).toBe(stdin);
  });

  test('an environment that is withheld is absent, and no failure', async () => {
    const job = await stage.start({ title: 'npm run dev', args: ['x'.repeat(40)] });
    const ps = `#!/bin/sh\n[ "$1" = -E ] && shift\nexec ps "$@"\n`;
    const info = await inspect(mac({ ps, lsof: openFiles(`p${job.pid} f1 tREG n/tmp/dev.log`) }), job);
    expect([info.env, info.unread, info.stdoutPath]).toEqual([undefined, ['hangup'], '/tmp/dev.log']);
  });

  test("a Unix socket's clients exclude the tree's own", async () => {
    const server = await stage.start();
    const sockets = [1, 2, 3].map((n) => `f1${n} tunix d0x${n} n/tmp/s`).join(' ');
    const lsof = openFiles(`p${server.pid} ${sockets} f20 tunix d0x9 n->0x3`);
    expect(await inspect(mac({ lsof }), server)).toMatchObject({ listens: ['/tmp/s'], clients: 1 });
  });

  test.for([
    ['launchctl fails', { launchctl: printing('', 1) }, ['service'], 'Services'],
    ['launchctl is silent', { launchctl: printing('') }, ['service'], 'Services'],
    ['lsof is missing', { lsof: null }, ['streams', 'sockets'], 'Streams, listeners and clients'],
    ['lsof is silent', { lsof: printing('') }, ['streams', 'sockets'], 'Streams, listeners and clients'],
  ])('marks what is unread when %s, and doctor says so', async ([, programs, unread, name]) => {
    const server = await stage.start();
    const platform = mac({ lsof: openFiles(`p${server.pid} f0 tCHR n/dev/null`), ...programs });
    expect((await inspect(platform, server)).unread).toEqual(['hangup', ...unread]);
    expect(await problemsOf(platform)).toMatchObject([{ name, detail: expect.stringContaining('none is ended') }]);
  });

  test.for([
    ['is missing', null],
    ['is silent', printing('')],
    ['fails part way', `#!/bin/sh\nps "$@"\nexit 1\n`],
  ])('lists nothing and signals nothing when ps %s', async ([, ps]) => {
    const { pid, start } = await inspect(mac(), await stage.start());
    const platform = mac({ ps });
    await expect(platform.list()).rejects.toThrow();
    expect(await platform.signal([{ pid, start }], 'SIGKILL')).toEqual(['denied']);
    expect(await platform.areRunning([{ pid, start }])).toEqual([true]);
  });

  test('ends a ps that hangs', async () => {
    const note = path.join(stage.folder, 'pid');
    const platform = mac({ ps: `#!/bin/sh\necho $$ >'${note}.new'\nmv '${note}.new' '${note}'\nexec sleep 600\n` });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const refused = expect(platform.list()).rejects.toThrow('did not answer');
    await until('ps starts', () => fs.existsSync(note));
    vi.runOnlyPendingTimers();
    await refused;
    await until('ps ends', () => !isAlive(Number(fs.readFileSync(note, 'utf8'))));
  });

  test('keeps leaked variables out of a command, and still knows the process by it', async () => {
    const server = await stage.start({ title: 'npm exec mcp', args: ['x'.repeat(40)] });
    // ps-list runs the ps on PATH.
    const leaky = `#!/bin/sh\nPATH='${process.env.PATH}'\nps "$@" | case "$*" in *args*) sed 's/npm exec mcp *$/npm exec mcp TOKEN=abc/';; *) cat;; esac\n`;
    const platform = mac({ ps: leaky });
    vi.stubEnv('PATH', `${stage.folder}:${process.env.PATH}`);
    const { processes } = await platform.list().finally(() => vi.unstubAllEnvs());
    const info = processes.find(({ pid }) => pid === server.pid);

    expect(info.command).toBe('npm exec mcp');
    expect(await platform.signal([info], 'SIGKILL')).toEqual(['sent']);
  });
});
