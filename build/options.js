// What every bundle is built with.
const path = require('node:path');
const { version } = require('../package.json');
const builtins = require('./builtins.js');

module.exports = {
  absWorkingDir: path.dirname(__dirname),
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
  mainFields: ['module', 'main'],
  // The prices are larger than all the rest, so they are a file of their own that is required only when needed.
  // The lock library uses none of what graceful-fs adds, which is slow to load, as is its old signal-exit.
  alias: {
    '@pydantic/genai-prices': './prices.js',
    'graceful-fs': 'node:fs',
    'signal-exit': './build/signal-exit.js',
  },
  external: ['vscode', 'koffi', './prices.js'],
  supported: { 'dynamic-import': false },
  plugins: [builtins],
  minify: true,
  logLevel: 'warning',
  // ps-list reads import.meta.url at load, which CommonJS lacks.
  inject: ['build/import-meta-url.mjs'],
  define: { 'import.meta.url': 'importMetaUrl', PRODUCT_VERSION: JSON.stringify(version) },
};
