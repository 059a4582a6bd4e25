import { expect, onTestFinished, test } from 'vitest';
import { createReaper } from '../../../src/api';
import { createMonitor } from '../../../src/extension/worker/monitor';
import { appendHistory } from '../../../src/store/history';

function watch() {
  const reaper = createReaper();
  const events = [];
  const monitor = createMonitor(reaper, { folders: [], attention: 'away' }, ({ type }) => events.push(type));
  onTestFinished(monitor.stop);
  async function eventsOfScan() {
    events.length = 0;
    await monitor.refresh();
    return events;
  }
  return { context: reaper.context, monitor, eventsOfScan };
}

test("the explorer's table is sent only while it is on screen", async () => {
  const { monitor, eventsOfScan } = watch();
  expect(await eventsOfScan()).not.toContain('table');
  monitor.update({ isExploring: true });
  expect(await eventsOfScan()).toContain('table');
  monitor.update({ isExploring: false });
  expect(await eventsOfScan()).not.toContain('table');
});

test('the history is announced only when it has changed', async () => {
  const { context, eventsOfScan } = watch();
  await eventsOfScan();
  expect(await eventsOfScan()).not.toContain('history');
  await appendHistory(context.paths, [{ kind: 'process', pid: 7 }]);
  expect(await eventsOfScan()).toContain('history');
});
