// Hooks that the extension installed stay in an agent's settings until VS Code gets round to the uninstall script.
// From the moment of the uninstall they do nothing.
import fs from 'node:fs';
import { HOOKED_AGENTS } from '../agents';
import { areUninstalled } from '../schedule/extension-presence';
import type { Paths } from '../store/paths';
import { isWithin } from '../text/paths';
import { readReceipts } from './install/receipts';

/** `agentId` is the agent whose settings hold the running hook. */
export function hasStoodDown({ paths, env }: { paths: Paths; env: NodeJS.ProcessEnv }, agentId: string): boolean {
  const receipts = readReceipts(paths).filter(({ agent }) => agent === agentId);
  // An agent can have several folders, each connected in its own way.
  const folder = HOOKED_AGENTS.find(({ id }) => id === agentId)?.home.folder(env);
  const receipt = receipts.find((each) => each.folder === folder) ?? receipts[0];
  return receipt?.by === 'extension' && areUninstalled(receipt.extensions) && isInstalledCopy(paths);
}

/** False for the plugin's hooks, which bring their own copy. */
const isInstalledCopy = (paths: Paths): boolean =>
  fs.existsSync(paths.data) && isWithin(__dirname, fs.realpathSync(paths.data));
