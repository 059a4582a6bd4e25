module.exports = async ({ bundle }) => {
  // F5 passes --debug, so that breakpoints in the sources bind.
  const options = process.argv.includes('--debug') ? { minify: false, sourcemap: true } : {};
  await Promise.all([
    bundle('extension', 'src/extension/extension.ts', options),
    bundle('scanner', 'src/extension/worker/main.ts', options),
    bundle('uninstall', 'src/extension/uninstall.ts', options),
  ]);
};
