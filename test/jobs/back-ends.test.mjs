// The same real processes, judged by the Linux back end and by the macOS one over stand-ins for Apple's programs.
import { fileURLToPath } from 'node:url';
import { describe, expect } from 'vitest';
import { createDarwinPlatform } from '../../src/platform/darwin';
import { createContext } from '../../src/reaper/context.ts';
import { sweep } from '../../src/reaper/sweep.ts';
import { hasPs, printing } from '../platform/fixtures/unix-tools.mjs';
import { isInstalled, newWorld, parentlessTest } from '../support/live.mjs';
import { until } from '../support/until.mjs';
import { generateJobs } from './generate.mjs';
import { HOSTS, pidsOf, prepare, startSession } from './hosts.mjs';

const seeds = Array.from({ length: Number(process.env.JOB_ROUNDS ?? 1) }, (_, index) => index + 1);

/** Daemons as C and Node make them. The first is how pg_ctl starts Postgres. */
const DAEMONS = {
  leader: `perl -MPOSIX -e 'fork and exit; setsid; exec "node", "import.js", "leader"' </dev/null`,
  forked: `perl -MPOSIX -e 'fork and exit; setsid; fork and exit; open STDOUT, ">/dev/null"; symlink $$, "$ENV{READY_IN}/forked"; sleep 600'`,
  dash: `sh -c 'nohup bash build.sh dash </dev/null &'`,
};

function macOf(world) {
  const standIn = (name) => {
    const script = fileURLToPath(new URL(`../platform/fixtures/apple-${name}.cjs`, import.meta.url));
    return world.write(`apple/${name}`, `#!/bin/sh\nexec "${process.execPath}" "${script}" "$@"\n`);
  };
  const launchctl = world.write('apple/launchctl', printing('PID\tStatus\tLabel\n-\t0\tdev.other'));
  return createDarwinPlatform({ ps: standIn('ps'), lsof: standIn('lsof'), launchctl });
}

describe.runIf(hasPs && ['script', 'make', 'setsid', 'ss', 'perl'].every(isInstalled)).each(seeds)(
  'seed %i',
  (seed) => {
    parentlessTest('macOS never says reap where Linux does not', { timeout: 180_000 }, async () => {
      const world = newWorld();
      prepare(world);
      const own = (scripts) => Object.entries(scripts).map(([name, script]) => ({ name, script, isOrphaned: true }));
      const jobs = {
        shell: generateJobs('shell', seed, 8),
        terminal: generateJobs('terminal', seed, 8),
        withTranscript: generateJobs('session', seed, 12),
        // `disown` and an ignored hang-up leave nothing that `ps` could show.
        without: generateJobs('session', seed + 1000, 12, ({ detaching = '' }) => !/disown|trap/.test(detaching)),
      };
      jobs.without.push(...own({ ...DAEMONS, plain: 'node import.js plain </dev/null &' }));
      for (const host of ['shell', 'terminal']) HOSTS[host](world, jobs[host]);
      const sessions = [
        await startSession(world, jobs.withTranscript, { hasTranscript: true }),
        await startSession(world, jobs.without, {}),
      ];
      const leak = await world.strand(world.server());
      await pidsOf(world, Object.values(jobs).flat());
      for (const session of sessions) await session.crash();

      // A dry run signals nothing, so it can do without the scope, which macOS would hide with the environment.
      const linux = createContext({
        ...world.env,
        CLAUDE_CONFIG_DIR: `${world.home}/.claude`,
        ORPHAN_REAPER_SCOPE: '',
      });
      const ours = new Set(world.members());
      const reapedBy = async (context) =>
        (await sweep(context, { trigger: 'manual', dryRun: true, minAge: 0 })).reaped
          .flatMap(({ processes }) => processes)
          .filter(({ pid }) => ours.has(pid));
      const leaks = [leak.pid, await world.ready('plain')];
      // Its clock has whole seconds, so it takes a moment to be sure that the session is gone.
      const onMac = await until('macOS reaps the true leaks', async () => {
        const reaped = await reapedBy({ ...linux, platform: macOf(world) });
        return leaks.every((pid) => reaped.some((each) => each.pid === pid)) && reaped;
      });
      const onLinux = new Set((await reapedBy(linux)).map(({ pid }) => pid));
      expect(onMac.filter(({ pid }) => !onLinux.has(pid)).map(({ command }) => command)).toEqual([]);
      for (const name of Object.keys(DAEMONS)) expect(onLinux).not.toContain(await world.ready(name));
    });
  },
);
