// Tries the back end, the verdicts and one kill on processes of its own, with a state folder of its own.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Check, Identity, ProcessInfo } from '../../platform/types';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { examine, type Examination } from '../examine';
import { wordingOf } from '../judge/index';
import { withoutMarkers } from '../judge/variables';
import { endTrees } from '../kill/index';
import { SERVER_FILE, startFixtures, type Fixture } from './fixtures';

type Fixtures = Awaited<ReturnType<typeof startFixtures>>;

const WAIT_MS = 5000;

/** Never rejects. The first failure is the cause, and a kill is tried only where there was none. */
export async function selfTest({ platform, env }: Context): Promise<Check[]> {
  const checks: Check[] = [];
  async function step(name: string, work: () => string | Promise<string>): Promise<boolean> {
    const [status, detail] = await Promise.resolve()
      .then(work)
      .then(
        (text) => ['ok', text] as const,
        (error: unknown) => ['failed', messageOf(error)] as const,
      );
    checks.push({ name, status, detail: cleanText(detail).replaceAll(os.homedir(), '~') });
    return status === 'ok';
  }

  let folder: string | undefined;
  let client: net.Socket | undefined;
  let seen: { context: Context; examination: Examination; fixtures: Fixtures } | undefined;
  await step('Listing', async () => {
    folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'orphan-reaper-test-')));
    const own = { ...withoutMarkers(env), ORPHAN_REAPER_HOME: folder };
    const context = { platform, env: own, paths: resolvePaths(own) };
    const fixtures = await startFixtures(folder, own);
    client = net.connect(fixtures.listener.port ?? 0, '127.0.0.1').on('error', () => undefined);
    await once(client, 'data', { signal: AbortSignal.timeout(WAIT_MS) });
    const examination = await examine(context, { minAge: 0 });
    const { table } = examination.facts;
    const missing = Object.entries(fixtures).filter(([, { pid }]) => !table.get(pid)?.command.includes('self-test'));
    demand(
      missing.length === 0,
      `these are not listed with their commands: ${missing.map(([name]) => name).join(', ')}`,
    );
    seen = { context, examination, fixtures };
    return `all 4 test processes are among the ${table.snapshot.processes.length} that run`;
  });

  const members = seen
    ? Object.values(seen.fixtures).flatMap(({ pid }) => seen?.examination.facts.table.get(pid) ?? [])
    : [];
  if (seen) {
    const { context, examination, fixtures } = seen;
    const passes = [];
    for (const [name, judge] of Object.entries(verdictChecks(examination, fixtures))) {
      passes.push(await step(name, judge));
    }
    if (!passes.includes(false)) await step('Ending', () => endAbandoned(context, examination, members));
  }
  client?.destroy();
  await step('Cleaning up', () => cleanUp(platform, folder, members));
  return checks;
}

function demand(isSo: unknown, failure: string): void {
  if (!isSo) throw new Error(failure);
}

function verdictChecks({ facts, verdicts }: Examination, { abandoned, owned, detached, listener }: Fixtures) {
  function expect({ pid }: Fixture, expected: 'reap' | 'review' | undefined, success: string): string {
    const found = verdicts.find(({ tree }) => tree.root.pid === pid);
    const { ppid, stdin = 'unknown', stdout = 'unknown', unread = [] } = facts.table.get(pid) ?? {};
    const outcome = found
      ? `${found.verdict === 'reap' ? 'a zombie' : 'to review'}: ${wordingOf(found).join('. ')}`
      : 'not listed';
    const evidence = `parent ${ppid}, input ${stdin}, output ${stdout}, unread: ${unread.join(', ') || 'nothing'}`;
    demand(found?.verdict === expected, `it is ${outcome} (${evidence})`);
    return success;
  }
  return {
    'An abandoned server': () => expect(abandoned, 'reap', 'it is a zombie'),
    'A server with an owner': () => expect(owned, undefined, 'it is left alone'),
    'A detached job': () => expect(detached, 'review', 'it is only listed'),
    'A listener with a client'() {
      const { listens = [], clients = 0 } = facts.table.get(listener.pid) ?? {};
      demand(listens.includes(listener.port ?? NaN), 'its port is not seen');
      demand(clients > 0, 'its client is not seen');
      return expect(listener, 'review', 'its port and its client are seen, and it is only listed');
    },
  };
}

async function endAbandoned(
  context: Context,
  { facts, config }: Examination,
  all: readonly ProcessInfo[],
): Promise<string> {
  const order = { members: all.slice(0, 1), reasons: ['It is the self-test’s'] };
  const [result] = await endTrees(context, facts, [order], {
    grace: Math.min(config.grace, 1000),
    trigger: 'kill',
    warnings: [],
  });
  const [isRunning, ...others] = await context.platform.areRunning(all);
  demand(
    result?.outcome === 'killed' && !isRunning,
    `the abandoned server was not ended (${result?.outcome ?? 'no result'})`,
  );
  demand(!others.includes(false), 'another test process seems to have ended too');
  return 'the abandoned server was ended, and the other three still run';
}

async function cleanUp(
  platform: Context['platform'],
  folder: string | undefined,
  members: readonly Identity[],
): Promise<string> {
  if (folder) fs.rmSync(path.join(folder, SERVER_FILE), { force: true });
  const deadline = performance.now() + WAIT_MS;
  const isOver = async (): Promise<boolean> => !(await platform.areRunning(members)).includes(true);
  while (performance.now() < deadline && !(await isOver())) await sleep(50);
  if (folder) await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 });
  demand(await isOver(), 'a test process seems to be running still');
  return 'no test process or file is left';
}
