// Puts koffi and its Windows binaries in dist/node_modules, whatever system the build runs on.
// npm installs only the host's binary, and refuses the others as direct dependencies (EBADPLATFORM).
const fs = require('node:fs');
const path = require('node:path');
const spawn = require('cross-spawn');

const ARCHITECTURES = ['x64', 'arm64'];
const LOADER_FILES = ['package.json', 'LICENSE.txt', 'index.cjs', 'src/koffi/index.cjs', 'src/koffi/src/static.cjs'];
const FETCH_TIMEOUT_MS = 120_000;

const packageOf = (architecture) => `@koromix/koffi-win32-${architecture}`;

module.exports = async ({ root, dist }) => {
  let binaries;
  try {
    binaries = cachedBinaries(root);
  } catch (error) {
    const problem = `Could not fetch koffi's Windows binaries: ${error.message}`;
    if (isRelease(process.env)) throw new Error(`${problem}\nA package must carry them.`, { cause: error });
    console.warn(`${problem}\nThis build has no Windows addon.`);
    return;
  }
  copy(root, dist, 'koffi', LOADER_FILES);
  for (const architecture of ARCHITECTURES) {
    copy(binaries, dist, packageOf(architecture), ['package.json', 'index.js', `win32_${architecture}/koffi.node`]);
  }
};

/** `prepare` is what `npm pack`, `npm publish` and an install from git run. */
const isRelease = ({ npm_lifecycle_event: script, npm_command: command }) =>
  script === 'package' || (script === 'prepare' && command !== 'ci');

function copy(from, to, name, files) {
  for (const file of files) {
    const relative = path.join('node_modules', name, file);
    fs.cpSync(path.join(from, relative), path.join(to, relative));
  }
}

function cachedBinaries(root) {
  const { packages } = JSON.parse(fs.readFileSync(path.join(root, 'package-lock.json'), 'utf8'));
  const cache = path.join(root, '.cache', `koffi-${packages['node_modules/koffi'].version}`);
  if (fs.existsSync(cache)) return cache;

  fs.mkdirSync(path.dirname(cache), { recursive: true });
  const staging = fs.mkdtempSync(`${cache}-`);
  try {
    install(staging, packages);
    if (!fs.existsSync(cache)) fs.renameSync(staging, cache);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
  return cache;
}

/** Installs from a lock file cut out of the project's own, so that npm checks the same hashes. */
function install(folder, locked) {
  const dependencies = {};
  const packages = { '': { dependencies } };
  for (const name of ARCHITECTURES.map(packageOf)) {
    const { version, integrity } = locked[`node_modules/${name}`];
    dependencies[name] = version;
    packages[`node_modules/${name}`] = { version, integrity };
  }
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies }));
  fs.writeFileSync(path.join(folder, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages }));

  // An outer npm passes its own flags down in the environment, as in `npm install --global` and `npm pack --dry-run`.
  const ownFlags = ['--global=false', '--location=project', '--dry-run=false', '--json=false'];
  const flags = ['--force', '--ignore-scripts', '--prefer-offline', '--no-audit', '--fetch-retries=0'];
  const { error, status, stderr } = spawn.sync('npm', ['ci', '--loglevel=error', ...flags, ...ownFlags], {
    cwd: folder,
    encoding: 'utf8',
    timeout: FETCH_TIMEOUT_MS,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(stderr.trim().split('\n', 1)[0]);
}
