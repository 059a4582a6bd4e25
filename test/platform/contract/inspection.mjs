import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../fixtures/stage.mjs';

const LOOPBACK = { port: 0, host: '127.0.0.1' };

export function inspectionContract(define) {
  define('reads the working folder and only the variables asked for', ['origin'], async ({ platform, stage, find }) => {
    const cwd = path.dirname(stage.write('my shop é日本/file', ''));
    const env = { MARKER: 'two words', SECRET: 'hunter2' };
    const info = await find(await stage.start({ cwd, env, args: ['ABSENT=argument'] }));
    await platform.inspectOrigin([info], new Set(['MARKER', 'ABSENT']));

    assert.equal(info.cwd, cwd);
    assert.deepEqual({ ...info.env }, { MARKER: 'two words' });
    assert.doesNotMatch(JSON.stringify(info), /hunter2/);
  });

  define('finds nothing to veto in a plain orphan', [], async ({ platform, stage, find }) => {
    const info = await find(await stage.strand({ env: { _: process.execPath } }));
    await platform.inspectOrigin([info], new Set(['MARKER']));
    await platform.inspectActivity([[info]]);

    const unread = info.unread?.filter((probe) => !['terminal', 'hangup'].includes(probe)) ?? [];
    assert.deepEqual(unread, []);
    assert.notEqual(info.stdin, 'peer-alive');
    assert.ok(
      !info.listens?.length && !info.clients && !info.service && !info.ignoresHangup && !info.hasWindow,
      JSON.stringify(info),
    );
  });

  define("never says that a living client's end has gone", [], async ({ platform, stage, find }) => {
    const info = await find(await stage.start());
    await platform.inspectOrigin([info], new Set());
    assert.notEqual(info.stdin, 'peer-gone');
  });

  define("sees that a dead client's end has gone", ['peers'], async ({ platform, stage, find }) => {
    const info = await find(await stage.strand());
    await platform.inspectOrigin([info], new Set());
    assert.equal(info.stdin, 'peer-gone');
  });

  define('tells /dev/null and a file apart', ['streams'], async ({ platform, stage, find }) => {
    const log = stage.write('my job.log', '');
    const output = fs.openSync(log, 'a');
    const info = await find(await stage.start({ stdio: ['ignore', output, 'ignore'] }));
    fs.closeSync(output);
    await platform.inspectOrigin([info], new Set());
    await platform.inspectActivity([[info]]);
    assert.deepEqual([info.stdin, info.stdout, info.stdoutPath], ['null', 'file', log]);
  });

  define('counts the clients of a listener, but not its own', [], async ({ platform, stage, find }) => {
    const server = await stage.start({ listen: LOOPBACK, connectsToItself: true });
    const inspect = async () => {
      const info = await find(server);
      await platform.inspectActivity([[info]]);
      return [info.listens, info.clients ?? 0];
    };
    assert.deepEqual(await inspect(), [[server.port], 0]);
    await stage.connect({ ...LOOPBACK, port: server.port });
    await stage.connect({ ...LOOPBACK, port: server.port });
    assert.deepEqual(await inspect(), [[server.port], 2]);
  });

  define('finds the port of a process that no verdict has asked about', [], async ({ platform, stage, find }) => {
    const server = await stage.start({ listen: LOOPBACK });
    const [listening, silent] = [await find(server), await find(await stage.start())];
    await platform.inspectListeners([[listening], [silent]]);
    assert.deepEqual([listening.listens, silent.listens], [[server.port], undefined]);
  });

  define('gives the folder and memory of what is only shown', ['origin'], async ({ platform, stage, find }) => {
    const cwd = path.dirname(stage.write('shown/file', ''));
    const info = await find(await stage.start({ cwd }));
    await platform.inspectListeners([[info]]);
    await platform.inspectUsage([info]);
    assert.equal(info.cwd, cwd);
    assert.ok((info.memoryBytes ?? info.rssBytes) > 1_000_000);
  });

  define('sees an IPv4 client of a listener on every address', ['ipv6'], async ({ platform, stage, find }) => {
    const server = await stage.start({ listen: { port: 0 } });
    await stage.connect({ ...LOOPBACK, port: server.port });
    const info = await find(server);
    await platform.inspectActivity([[info]]);
    assert.deepEqual([info.listens, info.clients], [[server.port], 1]);
  });

  define('counts the clients of a Unix socket', ['unixSockets'], async ({ platform, stage, find }) => {
    const socket = path.join(stage.folder, 's.sock');
    const server = await stage.start({ listen: { path: socket } });
    await stage.connect({ path: socket });
    const info = await find(server);
    await platform.inspectActivity([[info]]);
    assert.deepEqual([info.listens, info.clients], [[socket], 1]);
  });

  define("knows a shell's nohup job", ['origin'], async ({ platform, stage, find }) => {
    const info = await find(await stage.strand({ env: { _: '/usr/bin/nohup' } }));
    await platform.inspectOrigin([info], new Set(['_']));
    assert.equal(info.env._, '/usr/bin/nohup');
  });

  define('knows the leader of a process session', ['stop'], async ({ stage, find }) => {
    const [leader, follower] = [await find(await stage.strand()), await find(await stage.start())];
    assert.deepEqual([leader.sid === leader.pid, follower.sid === follower.pid], [true, false]);
  });

  define('sees a process burn CPU', ['cpu'], async ({ platform, stage, find }) => {
    const burner = await stage.start({ burns: true });
    await until('CPU use shows', async () => {
      const info = await find(burner);
      await platform.inspectActivity([[info]]);
      return info.cpuPercent >= 5;
    });
  });

  define('copes with a process that has gone, and with none at all', [], async ({ platform, stage, find }) => {
    const [gone, living] = [await stage.start(), await stage.start({ listen: LOOPBACK })];
    const infos = [await find(gone), await find(living)];
    await gone.end();
    await platform.inspectOrigin([], new Set());
    await platform.inspectActivity([]);
    await platform.inspectOrigin(infos, new Set(['PUPPET']));
    await platform.inspectActivity(infos.map((info) => [info]));
    assert.equal(infos[0].env?.PUPPET, undefined);
    assert.deepEqual(infos[1].listens, [living.port]);
  });
}
