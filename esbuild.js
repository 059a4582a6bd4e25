const fs = require('node:fs');
const path = require('node:path');
const esbuild = require('esbuild');
const options = require('./build/options.js');
const { version } = require('./package.json');

const dist = path.join(__dirname, 'dist');
const stepsFolder = path.join(__dirname, 'build', 'steps');

/** Every file that has gone into a bundle so far. */
const inputs = new Set();

/** Bundles one source file to dist/NAME.js. */
async function bundle(name, entry, overrides) {
  const outfile = path.join(dist, `${name}.js`);
  const result = await esbuild.build({ ...options, entryPoints: [entry], outfile, metafile: true, ...overrides });
  for (const output of Object.values(result.metafile.outputs)) for (const file in output.inputs) inputs.add(file);
  return result;
}

/** Bundles FOLDER/main.ts, and quotes it in the bundle of FOLDER/entry.ts, which starts it from V8's cached code. */
async function bundleCached(name, folder, { banner, ...overrides } = {}) {
  const { outputFiles } = await bundle(name, `${folder}/main.ts`, { ...overrides, write: false });
  const define = { ...options.define, QUOTED_BUNDLE: JSON.stringify(outputFiles[0].text) };
  await bundle(name, `${folder}/entry.ts`, { define, banner });
}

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
    await require(path.join(stepsFolder, step))({ root: __dirname, dist, version, bundle, bundleCached, load, inputs });
  }
}

build().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
