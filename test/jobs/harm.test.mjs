// Generated shell jobs, none of which a sweep may harm. JOB_ROUNDS=10 runs 720 of them.
import { describe, expect } from 'vitest';
import { isInstalled, newWorld, parentlessTest } from '../support/live.mjs';
import { isAlive } from '../support/world.mjs';
import { generateJobs } from './generate.mjs';
import { HOSTS, pidsOf, prepare, startSession } from './hosts.mjs';

const seeds = Array.from({ length: Number(process.env.JOB_ROUNDS ?? 1) }, (_, index) => index + 1);

describe.runIf(['script', 'make', 'setsid'].every(isInstalled)).each(seeds)('seed %i', (seed) => {
  parentlessTest.each(Object.keys(HOSTS))('a sweep ends nothing under a live %s', async (host) => {
    const world = newWorld();
    prepare(world);
    const jobs = generateJobs(host, seed * 10 + host.length, 20);
    await HOSTS[host](world, jobs);
    const pids = await pidsOf(world, jobs);

    const { results } = await world.sweep();
    expect(jobs.filter((_, index) => !isAlive(pids[index])).map(({ script }) => script)).toEqual([]);
    expect(results).toEqual([]);
  });

  parentlessTest('after a hooked session’s crash a sweep ends its plain job, and no detached one', async () => {
    const world = newWorld();
    prepare(world);
    const detached = generateJobs('session', seed, 12, ({ detaching }) => detaching !== undefined);
    const plain = { name: 'plain', script: 'node import.js plain </dev/null &', isOrphaned: true };
    const jobs = [...detached.slice(0, 6), plain, ...detached.slice(6)];
    const session = await startSession(world, jobs, { isHooked: true });
    const pids = await pidsOf(world, jobs);
    await session.crash();

    const { results, findings } = await world.sweep();
    const verdicts = findings.map(({ verdict, processes, reasons }) =>
      [verdict, processes[0].command, ...reasons].join(' | '),
    );
    expect(
      results.map(({ command }) => command),
      verdicts.join('\n'),
    ).toEqual(['node import.js plain']);
    expect(jobs.filter((_, index) => !isAlive(pids[index]))).toEqual([plain]);
  });
});
