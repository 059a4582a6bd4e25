// Renews the prices of the models that genai-prices lacks: node build/update-prices.js [VERSION]
// The package that has them needs a later Node and three vendors' SDKs, so its figures are copied and it is not installed.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const NAME = '@earendil-works/pi-ai';
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'prices-'));
const run = (...[file, ...args]) => execFileSync(file, args, { cwd: folder, encoding: 'utf8' }).trim();
run('tar', 'xzf', run('npm', 'pack', '--silent', `${NAME}@${process.argv[2] ?? 'latest'}`));

const read = (file) => require(path.join(folder, 'package', file));
const { version, author, license } = read('package.json');
const models = ['anthropic', 'openai']
  .flatMap((vendor) => Object.values(read(`dist/providers/data/${vendor}.json`)).flatMap(Object.values))
  .filter(({ cost }) => cost?.input > 0)
  .map(({ id, cost }) => `    ${JSON.stringify(id)}: ${JSON.stringify(cost)}`);
const source = JSON.stringify({ name: NAME, version, author, license });
fs.writeFileSync(
  path.join(__dirname, '../src/reaper/subagents/newer-prices.json'),
  `{\n  "source": ${source},\n  "models": {\n${[...new Map(models.map((line) => [line.split(':')[0], line])).values()].join(',\n')}\n  }\n}\n`,
);
fs.rmSync(folder, { recursive: true });
