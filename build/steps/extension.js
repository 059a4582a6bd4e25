const path = require('node:path');

module.exports = async ({ bundle, bundleCached, dist }) => {
  // F5 passes --debug, so that breakpoints in the sources bind.
  const isDebug = process.argv.includes('--debug');
  const options = isDebug ? { minify: false, sourcemap: true } : {};
  const page = { ...options, platform: 'browser', target: 'chrome120', format: 'iife', inject: [] };
  await Promise.all([
    bundle('extension', 'src/extension/extension.ts', options),
    isDebug
      ? bundle('scanner', 'src/extension/worker/main.ts', options)
      : bundleCached('scanner', 'src/extension/worker'),
    bundle('uninstall', 'src/extension/uninstall.ts', options),
    bundle('explorer', 'src/extension/explorer/page/main.ts', page),
    bundle('explorer', 'src/extension/explorer/page/style.css', { ...page, outfile: path.join(dist, 'explorer.css') }),
  ]);
};
