import assert from 'node:assert/strict';

export function listingContract(define) {
  define('lists this process and a child, each once, with owner, parent and memory', [], async ({
    platform,
    stage,
  }) => {
    const child = await stage.start({ args: ['--flag', 'two words'] });
    const snapshot = await platform.list();
    const byPid = new Map(snapshot.processes.map((info) => [info.pid, info]));

    assert.equal(byPid.size, snapshot.processes.length);
    assert.equal(snapshot.selfPid, process.pid);
    assert.equal(byPid.get(process.pid).user, snapshot.user);
    const info = byPid.get(child.pid);
    assert.equal(info.ppid, process.pid);
    assert.equal(info.user, snapshot.user);
    assert.match(info.command, /puppet\.cjs"? --flag "?two words"?$/);
    assert.ok(info.rssBytes > 5e6 && info.rssBytes < 1e9, `${info.rssBytes} bytes`);
    assert.equal(info.state, undefined);
  });

  define("gives a start that is on the snapshot's clock and never moves", [], async ({ platform, stage, find }) => {
    const before = await platform.list();
    const child = await stage.start();
    const after = await platform.list();
    const { start } = after.processes.find(({ pid }) => pid === child.pid);

    assert.ok(Number.isInteger(start));
    // ps prints whole seconds, counted on Linux from a boot time in whole seconds.
    assert.ok(start >= before.now - 2000 && start <= after.now + 1000, `${before.now} ${start} ${after.now}`);
    assert.ok(start >= (await find(process)).start);
    assert.equal((await find(child)).start, start);
    assert.equal(after.clock, before.clock);
  });

  define('returns new objects, untouched by an earlier inspection', [], async ({ platform, stage, find }) => {
    const child = await stage.start({ listen: { port: 0, host: '127.0.0.1' } });
    const first = await find(child);
    await platform.inspectOrigin([first], new Set(['PUPPET']));
    await platform.inspectActivity([[first]]);
    const second = await find(child);
    assert.notEqual(second, first);
    assert.deepEqual([second.env, second.listens], [undefined, undefined]);
  });

  define('keeps a long command line whole', [], async ({ stage, find }) => {
    const long = `${'x'.repeat(20_000)}-end`;
    assert.ok((await find(await stage.start({ args: [long] }))).command.endsWith(long));
  });

  define('is not misled by an argument that looks like a row', [], async ({ platform, stage }) => {
    const forged = 'a) Z 1\n99998 1 1 1 S ? Thu Jan  1 00:00:00 2026 forged\n99998|1|1|1|1||\nend';
    const child = await stage.start({ args: [forged] });
    const { processes } = await platform.list();
    assert.match(processes.find(({ pid }) => pid === child.pid).command, /puppet\.cjs.*forged/s);
    assert.ok(!processes.some(({ command }) => command === 'forged'));
  });

  define('keeps non-ASCII text', ['unicode'], async ({ stage, find }) => {
    assert.match((await find(await stage.start({ args: ['é日本😀'] }))).command, / é日本😀$/);
  });

  define('shows an orphan with no living original parent', [], async ({ platform, stage }) => {
    const orphan = await stage.strand();
    const { processes } = await platform.list();
    const info = processes.find(({ pid }) => pid === orphan.pid);
    const formerParent = processes.find(({ pid }) => pid === orphan.deadParent);
    assert.ok(formerParent === undefined || formerParent.start > info.start);
    assert.equal(info.ppid === orphan.deadParent, process.platform === 'win32');
  });

  define('reports on itself with no failure', [], async ({ platform }) => {
    const checks = await platform.diagnose();
    assert.ok(checks.some(({ status }) => status === 'ok'));
    const failed = checks.filter(({ status }) => status === 'failed');
    assert.deepEqual(failed, []);
  });
}
