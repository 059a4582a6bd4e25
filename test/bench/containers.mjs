// Runs beside a real engine, through test/daemons/run.mjs. Prints the times of repeated scans among 1,000 processes.
import { execFileSync } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { IMAGE } from '../daemons/engine.mjs';
import { createWorld } from '../support/world.mjs';
import { countProcesses, startTree } from './population.mjs';

const { createReaper } = createRequire(import.meta.url)('../../dist/reaper.js');
const world = createWorld(() => {});
for (let left = 50; left > 0; left -= 1) execFileSync('podman', ['run', '-d', '--network=none', IMAGE, 'sleep', '900']);
await startTree(world, 1000 - countProcesses());
await sleep(2100);

const reapers = [{ ...world.env, DOCKER_HOST: process.env.DOCKER_HOST }, world.env].map((env) => createReaper({ env }));
for (let round = 0; round < 10; round += 1) for (const { scan } of reapers) await scan();
let requests = 0;
subscribe('http.client.request.start', () => (requests += 1));
const samples = [[], []];
for (let round = 0; round < 41; round += 1) {
  for (const [index, { scan }] of reapers.entries()) {
    const start = performance.now();
    await scan();
    samples[index].push(performance.now() - start);
  }
}
const [fifty, none] = samples.map((times) => times.sort((a, b) => a - b)[20]);
console.log(JSON.stringify({ fifty, none, requests }));
process.exit();
