// The row that docs/contributing/architecture.md shows is all that an agent needs in order to be known.
import { expect, test } from 'vitest';
import { anyWord, recognise } from '../../src/agents/common.ts';

const acme = recognise({
  id: 'acme',
  label: 'Acme',
  programs: ['acme'],
  packages: ['@acme/cli'],
  modes: { 'one-shot': anyWord('run') },
  markers: { id: ['ACME_SESSION'], pid: ['ACME_PID'] },
});

test.each([
  [[], 'interactive'],
  [['run', 'fix it'], 'one-shot'],
  [['please run the tests'], 'interactive'],
])('the mode of %j is %s', (args, mode) => {
  expect(acme.modeOf(args)).toBe(mode);
});

test.each([
  [{}, undefined],
  [{ ACME_SESSION: '' }, undefined],
  [
    { ACME_SESSION: 's1', ACME_PID: '42' },
    { id: 's1', pids: [42] },
  ],
  [{ ACME_PID: '-1' }, { pids: [] }],
])('the marker of %j', (env, marker) => {
  expect(acme.markerOf({ env })).toEqual(marker);
});
