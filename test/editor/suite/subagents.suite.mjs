import assert from 'node:assert/strict';
import path from 'node:path';
import { until } from '../../real-agents/rig/wait.mjs';
import { rows as transcript, writeSession } from '../../support/claude-home.mjs';
import { writeRules } from '../rig/profile.mjs';
import { describe, env, it, listed, rows, run, tooltipOf, untilRow, useFixtures, vscode, workspace } from './host.mjs';

const reading = (label, pattern) =>
  untilRow(`${label} as ${pattern}`, () => rows().find((row) => row.label === label && pattern.test(row.description)));

describe('Subagents', () => {
  const fixtures = useFixtures();

  const model = 'claude-opus-4-1';
  const onScreen = () => {
    const { document, visibleRanges } = vscode.window.activeTextEditor;
    return visibleRanges.map((range) => document.getText(range)).join('\n');
  };
  const untilOnScreen = (pattern) =>
    until(
      () => `${pattern} in:\n${onScreen()}`,
      () => pattern.test(onScreen()),
    );

  function startSession() {
    const claude = fixtures.claude(workspace);
    return { claude, session: writeSession(path.join(env.HOME, '.claude'), { pid: claude.pid, workspace }) };
  }

  it('show as a tree under their session, with their cost, and follow their transcripts unasked', async () => {
    const { claude, session } = startSession();
    const parent = session.subagent('Plan the migration');
    session.subagent('Search the docs', { parent, requests: 2, model });
    await run('refresh');
    const row = await reading('Search the docs', /^\$0\.01 · running · claude-opus-4-1/);
    assert.deepEqual(
      [row.parent.label, row.parent.parent.description.replace(/^.* MB · /, '')],
      ['Plan the migration', 'Claude Code · 2 subagents'],
    );
    assert.match(await tooltipOf(row), /2,340 \(200 input, 100 output, 40 cache write, 2,000 cache read\)/);

    parent.finish();
    await reading('Search the docs', /· orphaned/);
    const job = await claude.start('shop/import.js');
    await listed(job);
    await claude.crash();
    const dead = await reading('Search the docs', /· dead/);
    assert.match(dead.parent.parent.description, /crashed/);
  });

  it('a transcript opens read-only with the task and the last command on screen, and follows', async () => {
    const worker = startSession().session.subagent('Fix the build', { requests: 0 });
    worker.append(transcript.prompt('Make the build pass again'));
    for (let n = 0; n < 300; n++) {
      worker.append(transcript.call(`make step-${n}`), transcript.result({}, 'x'.repeat(5000)));
    }
    worker.append(transcript.call('NPM_TOKEN=hunter2 npm publish'));
    await run('refresh');
    const row = await reading('Fix the build', /running/);
    assert.match(await tooltipOf(row), /Now: Bash: NPM_TOKEN=\[redacted\] npm publish/);

    await run('openTranscript', row);
    await untilOnScreen(/NPM_TOKEN=\[redacted\] npm publish[^]*Task: Make the build pass again/);
    const { document } = vscode.window.activeTextEditor;
    await vscode.commands.executeCommand('type', { text: 'stray' });
    assert.deepEqual(
      [document.isDirty, document.getText().includes('stray'), document.languageId],
      [false, false, 'orphan-reaper-report'],
    );

    for (let n = 0; n < 30; n++) worker.append(transcript.result(), transcript.call(`make later-${n}`));
    await untilOnScreen(/make later-29/);
  });

  it('a bad duration in the rules is underlined', async () => {
    writeRules(env, { minAge: '90s', grace: '2m', subagents: { maxRuntime: 'two hours' } });
    await run('openRules');
    const { document } = vscode.window.activeTextEditor;
    const underlined = () => vscode.languages.getDiagnostics(document.uri).map(({ range }) => document.getText(range));
    await until('the squiggles', () => underlined().length > 0);
    assert.deepEqual(underlined(), ['"2m"', '"two hours"']);
    writeRules(env);
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  });

  it('Copy Lifecycle Contract gives the text of the config', async () => {
    writeRules(env, { subagents: { contract: 'Tidy up after yourself.' } });
    await run('copyLifecycleContract');
    assert.equal(await vscode.env.clipboard.readText(), 'Tidy up after yourself.');
  });
});
