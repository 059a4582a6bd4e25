import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context.ts';
import { keep, unkeep } from '../../../src/reaper/leftovers/keep.ts';
import { readLeftovers, updateLeftovers } from '../../../src/store/leftovers.ts';
import { newWorld, parentlessTest } from '../../support/live.mjs';
import { scratchPaths } from '../../support/scratch.mjs';
import { isAlive } from '../../support/world.mjs';

async function keptServer() {
  const world = newWorld();
  const { pid } = await world.strand(world.server());
  const { processes } = await world.findingOf(pid);
  const context = createContext(world.env);
  await keep(context, processes);
  return { world, context, pid, processes, file: path.join(world.state, 'leftovers.json') };
}

parentlessTest('a kept server outlives sweeps until it is no longer kept', async () => {
  const { world, context, pid, processes } = await keptServer();
  expect((await world.sweep()).results).toEqual([]);
  await unkeep(context, processes);
  await world.sweep();
  expect(isAlive(pid)).toBe(false);
});

parentlessTest.for([
  ['cut short', (text) => text.slice(0, 40)],
  ['empty', () => ''],
  ['wrong in one entry', (text) => text.replace('"isKept":true', '"isKept":"yes"')],
])('while the file is %s nothing is ended or written, until it is deleted', async ([, damage]) => {
  const { world, context, pid, file } = await keptServer();
  const damaged = damage(fs.readFileSync(file, 'utf8'));
  fs.writeFileSync(file, damaged);
  // A new leftover, which a scan would note in the file.
  await world.job(`node ${world.write('server.js')} &`, { OPENCODE_PID: '99999999' });

  const { results, warnings } = await world.sweep();
  expect(results).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining(`${file} is damaged. Restore it, or delete it`)]);
  await expect(keep(context, [{ pid: 7, start: 7 }])).rejects.toThrow('is damaged');
  expect(fs.readFileSync(file, 'utf8')).toBe(damaged);

  fs.rmSync(file);
  await world.sweep();
  expect(isAlive(pid)).toBe(false);
});

test('a full file drops no Keep, of this clock or another', async () => {
  const paths = scratchPaths();
  const entries = (clock, length, more) =>
    Array.from({ length }, (_, pid) => ({ clock, pid, start: 1, since: 1, ...more }));
  await updateLeftovers(paths, 'container', () => entries('container', 3, { isKept: true }));
  await updateLeftovers(paths, 'host', () => [...entries('host', 2500), ...entries('host', 2100, { isKept: true })]);
  const host = readLeftovers(paths, 'host');
  expect([host.length, host.filter(({ isKept }) => isKept).length]).toEqual([4100, 2100]);
  expect(readLeftovers(paths, 'container')).toHaveLength(3);
});
