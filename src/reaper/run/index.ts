// `run`: a command as a session of its own, which leaves nothing behind.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import treeKill from 'tree-kill';
import { loadConfig, type Config } from '../../store/config';
import type { KillResult } from '../../store/history';
import { markEnded, markOpen, sessionFile, sessionKey } from '../../store/session-marks';
import { updateSession, type SessionOwner } from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { formatDuration } from '../../text/format';
import type { Context } from '../context';
import { listTable } from '../examine';
import { identityKey } from '../judge/table';
import { treeOf } from '../judge/trees';
import { carrierHintsOf, RUN_MARKER } from '../judge/variables';
import { endTrees } from '../kill/index';
import { recordResults } from '../record-results';
import { rulesOf } from '../rules';
import { selfAs } from '../window';
import { startCommand, type Command } from './command';
import { findOffspring, type Run } from './offspring';

export interface RunResult {
  exitCode: number;
  isTimedOut: boolean;
  /** What had to be stopped. */
  results: KillResult[];
  warnings: string[];
}

/** As timeout(1) does. */
const TIMED_OUT = 124;
const WATCH_MS = process.platform === 'linux' ? 1000 : 5000;
const MAX_ROUNDS = 10;

export async function runCommand(context: Context, argv: readonly string[], maxRuntime = Infinity): Promise<RunResult> {
  let config = loadConfig(context.paths);
  const warnings: string[] = [];
  const warn = (what: string) => (error: unknown) => void warnings.push(`${what}: ${messageOf(error)}`);
  const self = selfAs('run', await listTable(context));
  const key = sessionKey('run', self.owner, self.clock);
  const inherited = carrierHintsOf(context.env);
  const run: Run = {
    session: { key, kind: 'run', state: 'live', owner: self.owner, ids: [], processes: [], inherited },
    members: [],
  };
  await register(context, self, run).catch(
    warn('The session could not be recorded, so nothing ends its tree if `run` is killed'),
  );

  // `_` would say that the command was started with nohup when only `run` was.
  const env = { ...context.env, _: undefined, [RUN_MARKER]: [context.env[RUN_MARKER], key].filter(Boolean).join() };
  const command = startCommand(argv, env, run.tagFile);
  run.childPid = command.child.pid;
  const exit = await watch(context, self, run, command, maxRuntime);
  if (exit) run.childPid = undefined;
  if (exit?.error) warn(`Cannot run ${argv[0] ?? ''}`)(exit.error);

  // What was protected meanwhile counts too.
  config = await Promise.resolve(context.paths)
    .then(loadConfig)
    .catch(() => config);
  const reason = exit
    ? 'Its `run` command has ended'
    : `Its \`run\` command passed its limit of ${formatDuration(maxRuntime)}`;
  const results = await endOffspring(context, run, config, reason, warnings).catch(
    warn('Could not end what the command left'),
  );
  if (!exit && command.child.exitCode === null && command.child.signalCode === null)
    await endCommand(command, results !== undefined, config.grace);

  // While the mark stays open, later sweeps try again.
  const isClean = results?.every(({ outcome }) => outcome !== 'survived' && outcome !== 'denied') === true;
  if (isClean)
    await Promise.resolve()
      .then(() => markEnded(context.paths, key))
      .catch(warn('The session could not be closed'));
  const code = exit?.code ?? TIMED_OUT;
  return {
    exitCode: code === 0 && !isClean ? 1 : code,
    isTimedOut: !exit,
    results: results ?? [],
    warnings: warnings.map((text) => cleanText(text)),
  };
}

async function register({ paths, platform }: Context, self: SessionOwner, run: Run): Promise<void> {
  await updateSession(paths, self, (record) =>
    Object.assign(record, { workspace: process.cwd(), inherited: run.session.inherited }),
  );
  markOpen(paths, run.session.key);
  if (platform.fileAt) run.tagFile = fs.realpathSync(sessionFile(paths, run.session.key, 'open'));
}

/** Records the run's processes until its command exits. Undefined when the time runs out first. */
async function watch(
  context: Context,
  self: SessionOwner,
  run: Run,
  command: Command,
  maxRuntime: number,
): Promise<Awaited<Command['exit']> | undefined> {
  const deadline = performance.now() + maxRuntime;
  const stop = new AbortController();
  const exited = command.exit.finally(() => stop.abort());
  const record = async (): Promise<void> => {
    const before = run.members.map(identityKey).join();
    await findOffspring(context, await listTable(context, true), run);
    if (run.members.map(identityKey).join() === before) return;
    await updateSession(
      context.paths,
      self,
      (stored) => (stored.processes = run.members.map(({ pid, start }) => ({ pid, start }))),
      0,
    );
  };
  // Most trees take their shape in the first moments.
  for (let pause = 100; ; pause = Math.min(pause * 2, WATCH_MS)) {
    await sleep(Math.max(0, Math.min(pause, deadline - performance.now())), undefined, { signal: stop.signal }).catch(
      () => undefined,
    );
    if (stop.signal.aborted) return exited;
    if (performance.now() >= deadline) return undefined;
    // The marker still finds whatever a failed look has missed.
    await record().catch(() => undefined);
  }
}

async function endOffspring(
  context: Context,
  run: Run,
  config: Config,
  reason: string,
  warnings: string[],
): Promise<KillResult[]> {
  const results: KillResult[] = [];
  const tried = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const table = await listTable(context);
    const facts = { table, sessions: [], rules: rulesOf(config) };
    // With its command, since one that was skipped for an exec is still the run's.
    const tops = (await findOffspring(context, table, run)).filter((top) => !tried.has(identityKey(top) + top.command));
    for (const top of tops) tried.add(identityKey(top) + top.command);
    const orders = tops
      .flatMap((top) => treeOf(facts, top) ?? [])
      .map(({ members }) => ({ members, reasons: [reason] }));
    if (orders.length === 0) {
      await recordResults(context.paths, 'run', results, warnings);
      return results;
    }
    results.push(...(await endTrees(context.platform, facts, orders, config.grace, warnings)));
  }
  throw new Error('it keeps starting processes');
}

/** The time limit holds for the command itself even when it is protected, and for its tree even without a listing. */
async function endCommand({ child, exit }: Command, isTreeEnded: boolean, grace: number): Promise<void> {
  const send = (signal: NodeJS.Signals): void => {
    if (isTreeEnded || child.pid === undefined) child.kill(signal);
    else treeKill(child.pid, signal, () => child.kill(signal));
  };
  send('SIGTERM');
  const timer = setTimeout(send, grace, 'SIGKILL');
  await exit;
  clearTimeout(timer);
}
