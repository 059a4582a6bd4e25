import { fileURLToPath } from 'node:url';
import { runIsolated } from './namespace.mjs';

runIsolated(['--test', '--test-reporter=spec', fileURLToPath(new URL('faults.scenario.mjs', import.meta.url))]);
