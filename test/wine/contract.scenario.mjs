import { createRequire } from 'node:module';
import { test } from 'node:test';
import { defineContract, WINDOWS_LACKS } from '../platform/contract/index.mjs';

const { createWindowsPlatform } = createRequire(import.meta.url)(process.env.TEST_BACK_END);

// Wine names no owner for any IPv6 socket.
defineContract({ test, createPlatform: createWindowsPlatform, lacks: [...WINDOWS_LACKS, 'ipv6'] });
