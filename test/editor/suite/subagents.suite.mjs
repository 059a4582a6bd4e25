import assert from 'node:assert/strict';
import path from 'node:path';
import { until } from '../../real-agents/rig/wait.mjs';
import { writeSession } from '../../support/claude-home.mjs';
import { writeRules } from '../rig/profile.mjs';
import { describe, env, it, listed, rows, run, tooltipOf, untilRow, useFixtures, vscode, workspace } from './host.mjs';

const reading = (label, pattern) =>
  untilRow(`${label} as ${pattern}`, () => rows().find((row) => row.label === label && pattern.test(row.description)));

describe('Subagents', () => {
  const fixtures = useFixtures();

  it('show as a tree under their session, and follow their transcripts unasked', async () => {
    const claude = fixtures.claude(workspace);
    const session = writeSession(path.join(env.HOME, '.claude'), { pid: claude.pid, workspace });
    const parent = session.subagent('Plan the migration');
    const child = session.subagent('Search the docs', { parent, requests: 2 });
    await run('refresh');
    const row = await reading('Search the docs', /^running · <1m · 2\.3k tokens$/);
    assert.deepEqual(
      [row.parent.label, row.parent.parent.description],
      ['Plan the migration', 'Claude Code · live · 2 subagents'],
    );
    assert.match(await tooltipOf(row), /2,340 \(200 input, 100 output, 40 cache write, 2,000 cache read\)/);

    await run('openTranscript', row);
    await until('the transcript', () =>
      vscode.window.activeTextEditor?.document.uri.path.endsWith(path.basename(child.file)),
    );

    parent.finish();
    await reading('Search the docs', /^orphaned/);
    const job = await claude.start('shop/import.js');
    await listed(job);
    await claude.crash();
    const dead = await reading('Search the docs', /^dead/);
    assert.match(dead.parent.parent.description, /crashed/);
  });

  it('Copy Lifecycle Contract gives the text of the config', async () => {
    writeRules(env, { subagents: { contract: 'Tidy up after yourself.' } });
    await run('copyLifecycleContract');
    assert.equal(await vscode.env.clipboard.readText(), 'Tidy up after yourself.');
  });
});
