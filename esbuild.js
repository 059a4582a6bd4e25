const fs = require('node:fs');
const path = require('node:path');
const esbuild = require('esbuild');
const builtins = require('./build/builtins.js');
const { version } = require('./package.json');

const dist = path.join(__dirname, 'dist');
const stepsFolder = path.join(__dirname, 'build', 'steps');

const options = {
  absWorkingDir: __dirname,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
  mainFields: ['module', 'main'],
  // The prices are larger than all the rest, so they are a file of their own that is required only when needed.
  // The lock library uses none of what graceful-fs adds, which is slow to load.
  alias: { '@pydantic/genai-prices': './prices.js', 'graceful-fs': 'node:fs' },
  external: ['vscode', 'koffi', './prices.js'],
  supported: { 'dynamic-import': false },
  plugins: [builtins],
  minify: true,
  logLevel: 'warning',
  // ps-list reads import.meta.url at load, which CommonJS lacks.
  inject: ['build/import-meta-url.mjs'],
  define: { 'import.meta.url': 'importMetaUrl', PRODUCT_VERSION: JSON.stringify(version) },
};

/** Bundles one source file to dist/NAME.js. */
const bundle = (name, entry, overrides) =>
  esbuild.build({ ...options, entryPoints: [entry], outfile: path.join(dist, `${name}.js`), ...overrides });

/** Evaluates a source file and returns its exports, for steps that generate files from the product's own tables. */
async function load(entry) {
  const { outputFiles } = await esbuild.build({ ...options, entryPoints: [entry], write: false });
  const module = { exports: {} };
  const evaluate = new Function('module', 'require', '__filename', '__dirname', outputFiles[0].text);
  evaluate(module, require, path.join(dist, 'cli.js'), dist);
  return module.exports;
}

/** Runs each file in build/steps, in name order. */
async function build() {
  fs.rmSync(dist, { recursive: true, force: true });
  fs.mkdirSync(dist);
  for (const step of fs.readdirSync(stepsFolder).sort()) {
    await require(path.join(stepsFolder, step))({ root: __dirname, dist, version, bundle, load });
  }
}

build().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
