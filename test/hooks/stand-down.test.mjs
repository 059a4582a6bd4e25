import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { setReceipt } from '../../src/hooks/install/receipts.ts';
import { trackedTest } from '../support/live.mjs';
import { createScene, isRunning } from './fake-agent.mjs';

const NAME = 'orphan-reaper.orphan-reaper-1.0.0';

trackedTest.each([
  ['the extension installed stand down', { by: 'extension', editors: ['code'] }, false],
  ['the command line installed go on', { by: 'cli', editors: ['code'] }, true],
  ["another editor's extension shares go on", { by: 'extension', editors: ['code', 'cursor'] }, true],
  ['a plugin brings go on', { by: 'extension', editors: ['code'], via: 'node' }, true],
])('after an uninstall, hooks that %s', async (_, { by, editors, via = 'sh' }, sweeps) => {
  const scene = await createScene(via);
  const extensions = editors.map((editor) => path.join(scene.folder, editor, NAME));
  for (const folder of extensions) fs.mkdirSync(folder, { recursive: true });
  setReceipt(scene.paths, 'claude', scene.folder, {
    agent: 'claude',
    folder: scene.folder,
    by,
    created: [],
    kept: [],
    extensions,
  });
  const [crashed, exited] = [scene.startAgent('claude'), scene.startAgent('claude')];
  await crashed.start();
  await exited.start();
  const job = await crashed.leave();
  await crashed.die();

  fs.writeFileSync(path.join(scene.folder, 'code', '.obsolete'), JSON.stringify({ [NAME]: true }));
  const greeting = await scene.startAgent('claude').start();
  await exited.hook('end', { reason: 'exit' });
  expect([isRunning(job), greeting === undefined]).toEqual([!sweeps, !sweeps]);
  expect([exited.marks(), scene.failures()]).toEqual([['ended'], []]);
});
