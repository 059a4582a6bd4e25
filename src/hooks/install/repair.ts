import { withLock } from '../../files/lock';
import { extensionsWith } from '../../schedule/extension-presence';
import { installRuntime, runtimePaths } from '../../store/runtime';
import { installHooks, type HooksSource } from './index';
import { readReceipts, receiptsFile, setReceipt } from './receipts';
import { statusOf } from './status';
import { targetOf, type InstallContext } from './target';

/**
 * Gives installed hooks a launcher again, and points those at it that name another folder, such as one that a snap's
 * update has deleted. Hooks that the person has removed or changed otherwise stay as they are.
 */
export async function repairHooks(context: InstallContext, source: HooksSource): Promise<void> {
  const receipts = readReceipts(context.paths);
  if (receipts.length === 0) return;
  await noteExtensionInReceipts(context, source);
  await installRuntime(context.paths, source);
  // Each shell has its own quotes and separators.
  const lettersOf = (text: string): string => text.replace(/[^\p{L}\d]/gu, '');
  const launcher = lettersOf(runtimePaths(context.paths).hook.sh);
  for (const { agent, folder } of receipts) {
    const target = targetOf(context, agent);
    if (target.folder !== folder || statusOf(context, target).state !== 'outdated') continue;
    if (!lettersOf(target.connection.read() ?? '').includes(launcher)) await installHooks(context, agent, source);
  }
}

/** Tells installed hooks of this editor's extension: another editor, or an earlier release, may have installed them. */
function noteExtensionInReceipts({ paths }: InstallContext, source: HooksSource): Promise<void> {
  return withLock(receiptsFile(paths), () => {
    for (const receipt of readReceipts(paths).filter(({ by }) => by === 'extension')) {
      const extensions = extensionsWith(receipt.extensions, source);
      if (extensions.join() === receipt.extensions?.join()) continue;
      setReceipt(paths, receipt.agent, receipt.folder, { ...receipt, extensions });
    }
  });
}
