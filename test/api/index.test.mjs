import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createReaper } from '../../src/api';
import { linuxTest, newWorld } from '../support/live.mjs';
import { until } from '../support/until.mjs';

const LIBRARY = JSON.stringify(path.resolve('dist/reaper.js'));
const HANDLERS = `['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => process.listenerCount(signal))`;
const evaluate = (world, code) => JSON.parse(execFileSync(process.execPath, ['-e', code], { env: world.env }));

linuxTest('importing the library and making a reaper has no effect', () => {
  const world = newWorld();
  const code = `require(${LIBRARY}).createReaper(); console.log(JSON.stringify(${HANDLERS}))`;
  expect(evaluate(world, code)).toEqual([0, 0, 0]);
  expect(fs.existsSync(world.state)).toBe(false);
});

linuxTest('it handles no signal while it ends a process, unless it is asked to', async () => {
  const world = newWorld();
  const handledBy = async (options) => {
    const { pid } = await world.start(world.server());
    const code = `const seen = new Set();
      process.on('newListener', (name) => name.startsWith('SIG') && seen.add(name));
      require(${LIBRARY}).createReaper(${JSON.stringify(options)}).end([{ kind: 'process', id: '${pid}' }])
        .then(({ results }) => console.log(JSON.stringify([results[0].outcome, seen.has('SIGTERM')])));`;
    return evaluate(world, code);
  };
  expect(await handledBy({})).toEqual(['killed', false]);
  expect(await handledBy({ handleSignals: true })).toEqual(['killed', true]);
});

linuxTest('a watch goes on after its listener has thrown', async () => {
  const world = newWorld();
  const [errors, names] = [[], []];
  const watcher = createReaper({ env: world.env }).watch(
    ({ scanned }) => {
      if (errors.length === 0) throw new Error('once');
      names.push(...scanned.report.findings.map(({ name }) => name));
    },
    { pollMs: 20, scanMs: 20, onError: (error) => errors.push(error.message) },
  );
  await world.strand(world.server());
  await until('the orphan is seen', () => names.includes('mcp-server-memory')).finally(() => watcher.stop());
  expect(errors).toEqual(['once']);
});
