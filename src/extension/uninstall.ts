// VS Code runs this, with no `vscode` module and for a few seconds at most, after the extension has been uninstalled.
import { removeExtensionHooks } from '../hooks/install';
import { removeExtensionSchedule } from '../schedule';
import { resolvePaths } from '../store/paths';
import { messageOf } from '../text/errors';

async function uninstall(): Promise<void> {
  const context = { paths: resolvePaths(), env: process.env };
  // The hooks come last, since they take the runtime copy with them once nothing else uses it.
  for (const remove of [removeExtensionSchedule, removeExtensionHooks]) {
    await remove(context).catch((error: unknown) => {
      console.error(messageOf(error));
      process.exitCode = 1;
    });
  }
}

void uninstall();
