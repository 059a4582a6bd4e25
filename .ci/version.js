// node .ci/version.js [RELEASED]: fails where the product has changed since that commit, by default origin/main, and its
// version has not been raised. The version alone keeps an older release from replacing a newer one's copy of the runtime.
const { execFileSync, spawnSync } = require('node:child_process');
const isLater = require('semver/functions/gt');

const [released = 'origin/main'] = process.argv.slice(2);
const git = (...args) => execFileSync('git', args, { encoding: 'utf8' }).trim();
const versionAt = (commit) => JSON.parse(git('show', `${commit}:package.json`)).version;

if (spawnSync('git', ['merge-base', released, 'HEAD']).status === 0) {
  const base = git('merge-base', released, 'HEAD');
  const hasChanged = git('diff', '--name-only', base, 'HEAD', '--', 'src', 'build') !== '';
  if (hasChanged && !isLater(versionAt('HEAD'), versionAt(base))) {
    console.error(`The product has changed since ${released}, so its version must be later than ${versionAt(base)}.`);
    console.error('Run: npm version patch --no-git-tag-version');
    process.exitCode = 1;
  }
} else {
  console.log(`This checkout has no ${released}, so the version was not checked.`);
}
