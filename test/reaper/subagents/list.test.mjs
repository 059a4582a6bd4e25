import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { scan } from '../../../src/reaper/scan';
import { bySession } from '../../../src/reaper/subagents/render';
import { until } from '../../support/until.mjs';
import { claimNotice, listSubagents } from '../../../src/reaper/subagents/list';
import { renderSubagents } from '../../../src/reaper/subagents/render';
import { rows, writeSession } from '../../support/claude-home.mjs';
import { crash, setUpSubagents, startAgent } from '../../support/subagents.mjs';

const HOUR = 3_600_000;
const age = (file, ms) => fs.utimesSync(file, new Date(Date.now() - ms), new Date(Date.now() - ms));

afterEach(() => vi.restoreAllMocks());

test('the table is a tree, with tokens for each subagent and each subtree', async () => {
  const { context, agent, session } = await setUpSubagents();
  const start = Date.now() - HOUR;
  const top = session.subagent('top', { at: start });
  session.subagent('aside', { at: start + 1 });
  session.subagent('leaf', { parent: session.subagent('middle', { parent: top, requests: 2 }), requests: 4 });

  const { subagents, warnings } = await listSubagents(context);
  expect(subagents.map((row) => [row.description, row.depth, row.tokens.total, row.subtreeTokens.total])).toEqual([
    ['top', 1, 1170, 8190],
    ['middle', 2, 2340, 7020],
    ['leaf', 3, 4680, 4680],
    ['aside', 1, 1170, 1170],
  ]);
  expect(subagents[0]).toMatchObject({
    id: top.id,
    parentId: null,
    state: 'running',
    orphaned: false,
    agentPid: agent.pid,
    sessionIds: [session.id],
    transcript: top.file,
    tokens: { input: 100, output: 50, cacheCreation: 20, cacheRead: 1000 },
  });
  expect(subagents[0].runtimeMs).toBeGreaterThanOrEqual(HOUR);
  expect(warnings).toEqual([]);
});

test('a child is an orphan from when its parent returns until that is woken', async () => {
  const { session, table } = await setUpSubagents();
  const start = Date.now() - HOUR;
  const parent = session.subagent('parent', { at: start });
  const child = session.subagent('child', { parent, requests: 3, at: start });
  expect((await table()).child.orphaned).toBe(false);

  parent.finish(start + 1000);
  child.append(rows.assistant(), rows.assistant());
  const orphan = { orphaned: true, orphanedAt: new Date(start + 1000).toISOString(), tokensSinceOrphaned: 2340 };
  expect(await table()).toMatchObject({ parent: { state: 'finished', runtimeMs: 1000 }, child: orphan });
  expect((await table(createContext())).child).toMatchObject(orphan);

  parent.append(rows.prompt());
  parent.setMeta();
  expect(await table()).toMatchObject({ parent: { state: 'running' }, child: { orphaned: false } });
});

test('the subagents of a dead agent are dead, also once its session is resumed', async () => {
  const { claudeHome, agent, session, table } = await setUpSubagents();
  const parent = session.subagent('parent');
  const child = session.subagent('child', { parent });
  parent.finish();
  expect((await table()).child.state).toBe('running');

  const content = fs.readFileSync(session.sessionFile);
  fs.writeFileSync(session.sessionFile, '');
  expect((await table()).child.state).toBe('running');
  fs.writeFileSync(session.sessionFile, content);

  await crash(agent);
  const after = { parent: { state: 'finished' }, child: { state: 'dead', orphaned: false } };
  expect(await table()).toMatchObject(after);
  expect(await table(createContext())).toMatchObject(after);

  age(child.file, HOUR);
  writeSession(claudeHome, { pid: (await startAgent()).pid, id: session.id }).subagent('new');
  expect(await table()).toMatchObject({ ...after, new: { state: 'running' } });
});

test('a subagent carries the key and state that a scan gives its session, and a resumed session has its own heading', async () => {
  const { context, claudeHome, agent, session, table } = await setUpSubagents();
  const { file } = session.subagent('old');
  const { key } = (await scan(context)).sessions.find(({ owner }) => owner.pid === agent.pid);
  expect((await table()).old).toMatchObject({ session: key, sessionState: 'live' });
  await crash(agent);
  // Files and processes have different clocks, so within two seconds the new process could have written the old files.
  await until('the old files are old', () => Date.now() - fs.statSync(file).mtimeMs > 2100);
  const { pid } = await startAgent();
  writeSession(claudeHome, { pid, id: session.id }).subagent('new');
  expect((await table()).old).toMatchObject({ session: key, sessionState: 'crashed' });
  const headings = bySession((await listSubagents(context)).subagents).map(({ heading }) => heading);
  expect(headings).toEqual([expect.stringContaining('(crashed)'), expect.stringContaining(`(PID ${pid})`)]);
});

test('a session file whose PID is now another process keeps nothing running', async () => {
  const { session, table } = await setUpSubagents();
  session.subagent('old');
  const file = JSON.parse(fs.readFileSync(session.sessionFile, 'utf8'));
  fs.writeFileSync(session.sessionFile, JSON.stringify({ ...file, procStart: '1', startedAt: Date.now() - HOUR }));
  expect((await table()).old.state).toBe('dead');
});

test('/clear, even days later, and a handoff leave one row that counts each request once', async () => {
  const { claudeHome, agent, session, table } = await setUpSubagents();
  const { id } = session.subagent('worker', { requests: 2 });
  age(session.folder, 48 * HOUR);
  const cleared = writeSession(claudeHome, { pid: agent.pid });
  const second = cleared.subagent('worker', { id, requests: 0 });
  expect((await table()).worker).toMatchObject({ state: 'running', tokens: { total: 2340 } });
  second.append(rows.assistant());
  expect((await table()).worker).toMatchObject({ sessionIds: [session.id, cleared.id], tokens: { total: 3510 } });

  await crash(agent);
  const { pid } = await startAgent();
  const third = writeSession(claudeHome, { pid }).subagent('worker', { id, requests: 0 });
  (process.platform === 'win32' ? fs.copyFileSync : fs.symlinkSync)(second.file, third.file);
  third.append(rows.assistant());
  expect((await table()).worker).toMatchObject({ state: 'running', agentPid: pid, tokens: { total: 4680 } });
  third.finish();
  expect((await table(createContext())).worker).toMatchObject({ state: 'finished', tokens: { total: 5850 } });
});

test('cycles, missing parents, torn meta files and hostile descriptions all give harmless rows', async () => {
  const { context, session } = await setUpSubagents();
  session.subagent('one', { id: 'a1', parent: { id: 'a2' } });
  session.subagent('two', { id: 'a2', parent: { id: 'a1' } });
  session.subagent('self', { id: 'a3', parent: { id: 'a3' } });
  session.subagent('\u001b[2J\nhttps://me:hunter2@example.com', { id: 'a4', parent: { id: 'gone' } });
  fs.writeFileSync(session.subagent('torn', { id: 'a5' }).metaFile, '{"descr');
  fs.mkdirSync(path.join(session.folder, 'agent-a6.jsonl'));

  const report = await listSubagents(context);
  expect(report.subagents.map(({ id }) => id).sort()).toEqual(['a1', 'a2', 'a3', 'a4', 'a5']);
  const text = renderSubagents(report);
  expect(text.split('\n')).toHaveLength(6);
  expect(text).not.toContain('\u001b');
  expect(text).not.toContain('hunter2');
  for (const { id, parentId } of report.subagents) {
    expect(report.subagents.find((row) => row.id === parentId)?.parentId).not.toBe(id);
  }
});

test('old sessions are left out, and a repeat call neither visits them, lists processes nor opens a transcript', async () => {
  const { context, claudeHome, session, table } = await setUpSubagents();
  session.subagent('live');
  writeSession(claudeHome).subagent('recent');
  const old = writeSession(claudeHome);
  old.subagent('old');
  age(old.folder, 30 * 24 * HOUR);
  expect(await table()).toMatchObject({ live: { state: 'running' }, recent: { state: 'dead' } });

  const spies = [vi.spyOn(fs, 'statSync'), vi.spyOn(fs, 'openSync'), vi.spyOn(context.platform, 'list')];
  expect(Object.keys(await table()).sort()).toEqual(['live', 'recent']);
  const [statted, opened, listings] = spies.map((spy) => spy.mock.calls.map(([file]) => String(file)));
  expect(statted.some((file) => file.includes(session.id))).toBe(true);
  expect(statted.filter((file) => file.includes(old.id))).toEqual([]);
  expect([opened.filter((file) => file.endsWith('.jsonl')), listings]).toEqual([[], []]);
});

test('a new process goes on from the saved tally, which holds none of the conversation', async () => {
  const { context, session, table } = await setUpSubagents();
  const worker = session.subagent('worker');
  const content = 'canary '.repeat(200);
  for (let n = 0; n < 400; n++) worker.append(rows.assistant({ content }), rows.result({ stdout: content }, content));
  await Promise.all([table(), table()]);
  const saved = path.join(context.paths.state, 'subagents', 'tallies', `${worker.id}.json`);
  expect(fs.readFileSync(saved, 'utf8')).not.toContain('canary');

  worker.append(rows.assistant());
  const reads = vi.spyOn(fs, 'readSync');
  expect((await table(createContext())).worker.tokens.total).toBe(402 * 1170);
  const fromTranscripts = reads.mock.calls.filter((call) => call[4] > 500_000);
  expect(fromTranscripts.length).toBeLessThanOrEqual(2);

  for (const text of ['{"format":1,"cursors"', '{"format":99}']) {
    fs.writeFileSync(saved, text);
    expect((await table(createContext())).worker.tokens.total).toBe(402 * 1170);
  }
  expect(fs.readFileSync(saved, 'utf8')).toBe('{"format":99}');
});

test('many subagents are a fan-out only when they start within a minute', async () => {
  const { context, session } = await setUpSubagents({ fanOutWarning: 4 });
  for (let n = 1; n <= 6; n++) session.subagent(`slow ${n}`, { at: Date.now() - 30_000 - n * 35_000 });
  expect((await listSubagents(context)).notices).toEqual([]);
  for (let n = 1; n <= 4; n++) session.subagent(`fast ${n}`);
  const [notice] = (await listSubagents(context)).notices;
  expect(notice).toMatchObject({ kind: 'fan-out', message: expect.stringContaining('4 subagents within a minute') });
  expect([await claimNotice(context, notice), await claimNotice(context, notice)]).toEqual([true, false]);
});

test('a fanOutWarning of 0 gives no notice', async () => {
  const { context, session } = await setUpSubagents({ fanOutWarning: 0 });
  session.subagent('only one');
  expect((await listSubagents(context)).notices).toEqual([]);
});

test('without Claude Code the table is empty, and nothing is written', async () => {
  const { context, claudeHome } = await setUpSubagents();
  fs.rmSync(claudeHome, { recursive: true });
  expect(await listSubagents(context)).toEqual({ subagents: [], notices: [], warnings: [] });
  expect(fs.existsSync(context.paths.state)).toBe(false);
});
