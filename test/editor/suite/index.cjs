const fs = require('node:fs');
const path = require('node:path');

/** VS Code calls this inside the extension host. */
exports.run = async () => {
  const { resultFile, title } = JSON.parse(process.env.EDITOR_RUN);
  // Only CommonJS inside the extension's folder can load `vscode` in every supported version.
  globalThis.vscodeApi = require('vscode');
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ timeout: 90_000, color: false, fgrep: title, reporter: Reporter });
  for (const name of fs.readdirSync(__dirname).filter((file) => file.endsWith('.suite.mjs'))) {
    mocha.addFile(path.join(__dirname, name));
  }
  await mocha.loadFilesAsync();
  const { passes, failures } = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  fs.writeFileSync(resultFile, JSON.stringify({ passes, failures }));
  if (failures > 0) throw new Error(`${failures} tests failed`);
};

/** The host forwards console.log alone, and does not expand the format strings of Mocha's own reporters. */
class Reporter {
  constructor(runner) {
    runner.on('pass', (test) => console.log(`ok      ${test.fullTitle()} (${test.duration} ms)`));
    runner.on('pending', (test) => console.log(`skipped ${test.fullTitle()}`));
    runner.on('fail', (test, error) => console.log(`FAILED  ${test.fullTitle()}\n${error.stack}`));
  }
}
