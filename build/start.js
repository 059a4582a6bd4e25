// `npm start`: opens an editor window with the extension loaded, or prints the same scan where there is no editor.
const path = require('node:path');
const spawn = require('cross-spawn');
const which = require('which');

const EDITORS = ['code', 'code-insiders', 'codium', 'code-oss', 'cursor', 'windsurf'];
const root = path.dirname(__dirname);

// The `code` of an SSH, container or browser terminal only forwards to its window, and cannot load an extension.
const canLoadExtension = (file) => path.basename(path.dirname(file)) !== 'remote-cli';
const editor = EDITORS.flatMap((name) => which.sync(name, { all: true, nothrow: true }) ?? []).find(canLoadExtension);

function openEditor() {
  const args = ['--new-window', `--extensionDevelopmentPath=${root}`];
  return spawn.sync(editor, args, { stdio: 'inherit' }).status === 0;
}

if (editor && openEditor()) {
  console.log(`Opened ${path.basename(editor)}. Click the ghost in its activity bar.`);
} else {
  console.error(
    `${editor ? `${editor} did not open` : 'No editor is on PATH'}, so here is the scan in the terminal.\n`,
  );
  const cli = path.join(root, 'dist', 'cli.js');
  process.exitCode = spawn.sync(process.execPath, [cli, 'scan'], { stdio: 'inherit' }).status ?? 1;
}
