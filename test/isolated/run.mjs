import { fileURLToPath } from 'node:url';
import { runIsolated } from './namespace.mjs';

const files = ['faults', 'strays'].map((name) => fileURLToPath(new URL(`${name}.scenario.mjs`, import.meta.url)));
runIsolated(['--test', '--test-concurrency=1', '--test-reporter=spec', ...files]);
