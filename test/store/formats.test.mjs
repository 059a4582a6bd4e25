// What a release has stored must open whole in every later one.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/store/config.ts';
import { readHistory } from '../../src/store/history.ts';
import { readSessions } from '../../src/store/sessions.ts';
import { scratchPaths } from '../support/scratch.mjs';

test('format 1 opens whole', () => {
  const paths = scratchPaths();
  fs.cpSync(new URL('../fixtures/format-1', import.meta.url), paths.state, { recursive: true });
  const lines = (file) =>
    fs
      .readFileSync(path.join(paths.state, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  expect(loadConfig(paths)).toMatchObject({
    format: 1,
    autoReap: false,
    minAge: 600_000,
    grace: 5000,
    allow: ['job.py'],
    protect: ['notes-mcp'],
    reapDetached: true,
    subagents: {
      contract: 'Tidy up.',
      maxRuntime: 3_600_000,
      tokenBudget: 5000,
      maxOrphanTime: 120_000,
      fanOutWarning: 9,
      noticeAfter: 600_000,
      prices: {},
    },
    schedule: { enabled: false },
  });
  expect(readHistory(paths).map((entry) => ({ format: 1, ...entry }))).toEqual(lines('history.jsonl'));
  const key = 'claude-500-1000-wall';
  expect(readSessions(paths, 'wall', [])).toEqual([{ key, mark: 'open', record: lines(`sessions/${key}.json`)[0] }]);
});
