const fs = require('node:fs');
const path = require('node:path');

module.exports = async ({ dist, bundleCached, load }) => {
  await bundleCached('cli', 'src/cli', { banner: { js: '#!/usr/bin/env node' } });
  fs.chmodSync(path.join(dist, 'cli.js'), 0o755);

  const { toJsonSchema } = await import('@valibot/to-json-schema');
  const { configSchema } = await load('src/store/config-schema.ts');
  const schema = {
    ...toJsonSchema(configSchema, { typeMode: 'input' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  fs.writeFileSync(path.join(dist, 'config.schema.json'), JSON.stringify(schema, undefined, 2));
};
