import type { Reaper } from '../../api';
import { serveEnding } from './calls/ending';
import { serveExploring } from './calls/exploring';
import { serveLeftovers } from './calls/leftovers';
import { serveParking } from './calls/parking';
import { serveRows } from './calls/rows';
import { serveRules } from './calls/rules';
import type { Served } from './calls/serving';
import { serveSetup } from './calls/setup';
import { serveSubagents } from './calls/subagents';
import type { Monitor } from './monitor';
import type { Api } from './protocol';

export function createApi(reaper: Reaper, monitor: Monitor): Served<Api> {
  const changes = new Set<Promise<unknown>>();

  async function changing<Result>(change: Promise<Result>): Promise<Result> {
    changes.add(change);
    try {
      return await change;
    } finally {
      changes.delete(change);
      await monitor.refresh();
    }
  }

  const serving = { reaper, monitor, changing };
  const { openWindow, noteTerminals, closeWindow } = reaper.tools;
  return {
    ...serveEnding(serving),
    ...serveExploring(serving),
    ...serveLeftovers(serving),
    ...serveParking(serving),
    ...serveRows(serving),
    ...serveRules(serving),
    ...serveSetup(serving),
    ...serveSubagents(serving),

    async openWindow(workspace) {
      const opened = await openWindow({ workspace });
      monitor.update({ windowKey: opened.key });
      return opened;
    },
    noteTerminals,
    updateWindow: (state) => monitor.update(state),
    closeWindow,
    finish: () => Promise.allSettled(changes).then(() => monitor.stop()),

    refresh: () => monitor.refresh(),
  };
}
