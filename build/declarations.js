// dist/reaper.d.ts: the types of the npm package in one file, without what is marked @internal.
const fs = require('node:fs');
const path = require('node:path');
const { generateDtsBundle } = require('dts-bundle-generator');

const root = path.dirname(__dirname);
const entry = {
  filePath: path.join(root, 'src/api/index.ts'),
  output: { noBanner: true, exportReferencedTypes: false },
};
const [text] = generateDtsBundle([entry], { preferredConfigPath: path.join(root, 'tsconfig.json') });
fs.writeFileSync(path.join(root, 'dist/reaper.d.ts'), text);
