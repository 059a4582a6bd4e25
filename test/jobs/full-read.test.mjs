// On Linux most command lines are never read. The same real processes, judged that way and with every one of them read.
import fs from 'node:fs';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { createContext } from '../../src/reaper/context.ts';
import { scan } from '../../src/reaper/scan.ts';
import { isInstalled, newWorld, parentlessTest } from '../support/live.mjs';
import { idle } from '../support/world.mjs';
import { generateJobs } from './generate.mjs';
import { HOSTS, pidsOf, prepare, startSession } from './hosts.mjs';

const seeds = Array.from({ length: Number(process.env.JOB_ROUNDS ?? 1) }, (_, index) => index + 1);

function readingAll({ platform, ...context }) {
  async function list(options) {
    const snapshot = await platform.list(options);
    for (const info of snapshot.processes) Object.assign(info, { shortName: undefined, wasRead: info.command });
    return snapshot;
  }
  return { ...context, platform: { ...platform, list } };
}

describe.runIf(['script', 'make', 'setsid'].every(isInstalled)).each(seeds)('seed %i', (seed) => {
  parentlessTest('what the kernel’s name rules out changes no verdict and no session', async () => {
    const world = newWorld();
    prepare(world);
    const jobs = { shell: generateJobs('shell', seed, 6), session: generateJobs('session', seed, 10) };
    HOSTS.shell(world, jobs.shell);
    const session = await startSession(world, jobs.session, { hasTranscript: true });
    const withSleeps = `for (let i = 0; i < 4; i += 1) require('node:child_process').spawn('sleep', ['600']);`;
    const agent = await world.start([process.execPath, world.write('other/codex', idle(withSleeps))]);
    const plain = await world.start([process.execPath, world.write('plain.js', idle(withSleeps))]);
    await world.strand(world.server('notes-mcp', withSleeps));
    await world.job(`for i in 1 2 3 4; do tail -f data & done; node ${world.write('last.js')} &`);
    await pidsOf(world, Object.values(jobs).flat());
    await session.crash();

    const ours = new Set(world.members());
    async function judged(context) {
      const { findings, sessions } = await scan(context, { minAge: 0 });
      const pidsIn = ({ processes }) => processes.map(({ pid }) => pid);
      const codesOf = ({ evidence, vetoes }) => [...evidence, ...vetoes].map(({ code }) => code);
      return {
        findings: findings.map((each) => [each.verdict, each.name, each.session, pidsIn(each), codesOf(each)]),
        sessions: sessions.filter(({ owner }) => ours.has(owner?.pid)).map((each) => [each.key, pidsIn(each)]),
      };
    }
    const newContext = () => createContext({ ...world.env, CLAUDE_CONFIG_DIR: `${world.home}/.claude` });
    const opened = vi.spyOn(fs, 'openSync');
    onTestFinished(() => opened.mockRestore());
    const quick = await judged(newContext());
    const unread = plain
      .members()
      .filter((pid) => !opened.mock.calls.some(([file]) => file === `/proc/${pid}/cmdline`));

    expect(quick).toEqual(await judged(readingAll(newContext())));
    expect(unread).toHaveLength(4);
    expect(JSON.stringify(quick)).toMatch(
      new RegExp(`^(?=.*"reap")(?=.*many-copies)(?=.*pile-up)(?=.*codex-${agent.pid}-)`),
    );
  });
});
