// The imitated searches against the real ones. Only searches are run, and only this test's own processes are compared.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { hitsOf } from '../../../src/reaper/guard/script';
import { listTable } from '../../../src/reaper/listing';
import { isInstalled, isLinux, newWorld } from '../../support/live.mjs';
import { idle, listening } from '../../support/world.mjs';

test.runIf(isLinux && ['pgrep', 'pidof', 'lsof', 'fuser', 'ps'].every(isInstalled))(
  'each search finds what the real program finds',
  { timeout: 120_000 },
  async () => {
    const world = newWorld();
    const names = ['web', 'web-server', 'a-very-long-server-name', 'Api.v2'];
    const fixtures = [];
    for (const name of names) {
      fs.symlinkSync(process.execPath, `${world.home}/${name}`);
      fixtures.push(
        await world.start([`${world.home}/${name}`, world.write('dev.js', idle(listening)), '--mode', name]),
      );
    }
    const ports = fixtures.map(({ port }) => port());
    const connect = `await new Promise((done) => require('node:net').connect(${ports[0]}, '127.0.0.1', done));`;
    fixtures.push(await world.start([process.execPath, world.write('client app.js', idle(connect))]));
    fixtures.push(await world.start([world.write('script.sh', '#!/bin/sh\nln -s $$ "$READY_IN/$READY"; read line')]));
    const own = fixtures.map(({ pid }) => pid);

    const context = createContext(world.env);
    const table = await listTable(context);
    const machine = { table, processes: table.snapshot.processes, sockets: await context.platform.readTcpSockets(own) };
    const oneOf = (...values) => fc.constantFrom(...values);
    const line = (...parts) =>
      fc.tuple(...parts.map((part) => (typeof part === 'string' ? oneOf(part) : part))).map((words) => words.join(''));
    const name = oneOf(...names, 'node', 'script.sh', 'sh', 'WEB', 'a-very-long-ser', 'server');
    const pattern = fc.oneof(
      name,
      oneOf('^web$', 'we.+er', 'dev\\.js', 'mode (web|Api)', '[d]ev', 'client app', 'v[[:digit:]]', 'b$'),
    );
    const port = oneOf(...ports, 1);
    const search = fc.oneof(
      line(
        'pgrep ',
        oneOf(
          '',
          '-f ',
          '-x ',
          '-i ',
          '-fi ',
          '-v ',
          '-fx ',
          `-P ${process.pid} -n `,
          `-P ${process.pid} -o -f `,
          '-u "$(id -u)" ',
        ),
        "'",
        pattern,
        "'",
      ),
      line('pidof ', oneOf('', '-x '), name),
      line(
        'lsof ',
        oneOf('-ti:', '-t -i :', '-ti tcp:', '-nP -t -sTCP:LISTEN -iTCP:', '-t -sTCP:ESTABLISHED -i:'),
        port,
      ),
      line('fuser ', fc.oneof(line(port, '/tcp'), line('-n tcp ', port))),
      line(
        oneOf('ps auxww', 'ps -efww'),
        ' | grep ',
        oneOf('', '-i ', '-E ', '-w ', '-v '),
        "'",
        pattern,
        "' | awk '{print $2}'",
      ),
    );
    const amongOwn = (pids) => own.filter((pid) => pids.includes(pid));
    let found = 0;
    for (const command of new Set(fc.sample(search, { seed: 20, numRuns: 160 }))) {
      const real = amongOwn(spawnSync('sh', ['-c', command], { encoding: 'utf8' }).stdout.split(/\s+/).map(Number));
      expect(amongOwn(hitsOf(`sudo kill $(${command})`, machine).map(({ info }) => info.pid)), command).toEqual(real);
      found += Math.sign(real.length);
    }
    expect(found).toBeGreaterThan(50);
  },
);
