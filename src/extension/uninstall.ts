// VS Code runs this, with no `vscode` module and for a few seconds at most, after the extension has been uninstalled.
import { removeExtensionInstalls } from '../hooks/install';
import { resolvePaths } from '../store/paths';
import { messageOf } from '../text/errors';

removeExtensionInstalls({ paths: resolvePaths(), env: process.env }).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
