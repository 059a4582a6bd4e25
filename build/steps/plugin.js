const fs = require('node:fs');
const path = require('node:path');
const { description } = require('../../package.json');
const addWindowsAddon = require('./windows.js');

/** Writes dist/plugin: a Claude Code marketplace that holds one self-contained plugin. */
module.exports = async ({ root, dist, version, load }) => {
  const { pluginFiles } = await load('src/hooks/plugin.ts');
  for (const [name, text] of Object.entries(pluginFiles(version, description))) {
    const file = path.join(dist, 'plugin', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  const program = path.join(dist, 'plugin', 'orphan-reaper', 'dist');
  for (const name of ['cli.js', 'hook.js', 'hook-main.js', 'hook-gate.sh', 'prices.js', 'THIRD-PARTY-NOTICES.txt']) {
    fs.copyFileSync(path.join(dist, name), path.join(program, name));
  }
  fs.copyFileSync(path.join(root, 'LICENSE'), path.join(program, '..', 'LICENSE'));
  await addWindowsAddon({ root, dist: program });
};
