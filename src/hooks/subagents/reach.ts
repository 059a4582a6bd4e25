// Whether a stop can be enforced: our hook on tool calls is in the agent's settings, can start, and is not switched off.
import { tryReadText } from '../../files/read';
import type { Reach } from '../../reaper/subagents/types';
import { readRuntime } from '../../store/runtime';
import { cleanText } from '../../text/clean';
import { asFields, type Fields } from '../../text/fields';
import { findEntries } from '../install/merge';
import { parseSettings } from '../install/settings-file';
import { targetOf, type AgentInstall, type InstallContext } from '../install/target';
import { actionFor } from './moments';

export const reachOf =
  (context: InstallContext): Reach =>
  (id, workspace, home) => {
    const target = targetOf(context, id, home);
    const { agent, folder, settingsFile } = target;
    const layers = (agent.subagents?.switchesOf?.(folder, workspace) ?? []).map((layer) => ({
      ...layer,
      settings: asFields(parseSettings(tryReadText(layer.file) ?? '{}')),
    }));
    for (const key of new Set(layers.flatMap(({ keys }) => keys))) {
      const last = layers.findLast(({ keys, settings }) => keys.includes(key) && typeof settings[key] === 'boolean');
      if (last?.settings[key]) {
        return { obstacle: `No hook of ours runs while "${key}" is true in ${cleanText(last.file)}.` };
      }
    }
    const merged = layers.map(({ settings }) => settings).reduce(overlay, {});
    if (agent.hooks.plugin?.isEnabled(merged)) return true;
    return hasToolHooks(target, tryReadText(settingsFile) ?? '') && !!readRuntime(context.paths)?.executables.length;
  };

/** Settings that are objects add up, key by key. */
const overlay = (below: Fields, above: Fields): Fields => ({
  ...below,
  ...Object.fromEntries(
    Object.entries(above).map(([key, value]) => [
      key,
      typeof value === 'object' ? { ...asFields(below[key]), ...value } : value,
    ]),
  ),
});

/** An install by an earlier release can lack them. */
function hasToolHooks({ agent }: AgentInstall, text: string): boolean {
  const entries = text.trim().includes('{') ? findEntries(text) : [];
  const wanted = agent.subagents?.hooks.filter(({ moment }) => moment === 'before-tool') ?? [];
  return wanted.every(({ event }) =>
    entries.some((entry) => entry.event === event && JSON.stringify(entry.item).includes(actionFor('before-tool'))),
  );
}
