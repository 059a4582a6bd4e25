import fs from 'node:fs';
import { defineConfig } from 'vitest/config';

const { version } = JSON.parse(fs.readFileSync(new URL('package.json', import.meta.url), 'utf8'));

// `npm test` runs *.test.mjs. Suites that need more than Node have other suffixes and their own runners.
export default defineConfig({
  define: { PRODUCT_VERSION: JSON.stringify(version) },
  test: {
    include: ['test/**/*.test.mjs'],
    setupFiles: ['test/support/isolate-home.mjs'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
