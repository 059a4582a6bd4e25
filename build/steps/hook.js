const fs = require('node:fs');
const path = require('node:path');

module.exports = async ({ dist, bundle, bundleCached, load }) => {
  // It reads no transcript, so the descriptors' readers, which load on demand, stay out.
  await bundleCached('hook', 'src/hooks/front', { external: ['./records', './transcript'] });
  await bundle('hook-main', 'src/hooks/main.ts');
  const { gateScript } = await load('src/hooks/gate.ts');
  fs.writeFileSync(path.join(dist, 'hook-gate.sh'), gateScript());
};
