import { createRequire } from 'node:module';
import { test } from 'node:test';
import { defineContract } from '../platform/contract/index.mjs';

const { createWindowsPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);

defineContract({ test, createPlatform: createWindowsPlatform, lacks: ['streams', 'peers', 'unixSockets', 'stop'] });
