// `run`: a command as a session of its own, which leaves nothing behind.
import fs from 'node:fs';
import { loadConfig } from '../../store/config';
import type { KillResult } from '../../store/history';
import { markEnded, markOpen, sessionFile, sessionKey } from '../../store/session-marks';
import type { SessionOwner } from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { formatDuration } from '../../text/format';
import type { Context } from '../context';
import { examine } from '../examine';
import { unmarkedIn } from '../judge/markers';
import { whySpared } from '../judge/ownership';
import { describe } from '../judge/table';
import type { Facts } from '../judge/types';
import { carrierHintsOf, RUN_MARKER } from '../judge/variables';
import { listTable } from '../listing';
import { recordStart } from '../sessions/records';
import { isFailure } from '../totals';
import { selfAs } from '../window';
import { endCommand, endOffspring } from './clean-up';
import { startCommand } from './command';
import { inheritedDescriptors } from './descriptors';
import type { Run } from './offspring';
import { watch } from './watch';

export interface RunResult {
  exitCode: number;
  isTimedOut: boolean;
  /** What had to be stopped. */
  results: KillResult[];
  warnings: string[];
}

/** As timeout(1) does. */
const TIMED_OUT = 124;

export async function runCommand(context: Context, argv: readonly string[], maxRuntime = Infinity): Promise<RunResult> {
  const descriptors = inheritedDescriptors(context.platform);
  let config = loadConfig(context.paths);
  const warnings: string[] = [];
  const warn = (what: string) => (error: unknown) => void warnings.push(`${what}: ${messageOf(error)}`);
  const table = await listTable(context);
  const self = selfAs('run', table);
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
  const isUnderNohup = /nohup$/.test(context.env._ ?? '') || table.get(process.ppid)?.ignoresHangup === true;
  const command = startCommand(argv, { env, descriptors, tagFile: run.tagFile, isUnderNohup });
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
  if (!exit && command.child.exitCode === null && command.child.signalCode === null) {
    await endCommand(command, results !== undefined, config.grace);
  }

  // While the mark stays open, later sweeps try again.
  const isClean = results?.some(isFailure) === false;
  if (isClean) {
    await Promise.resolve()
      .then(() => markEnded(context.paths, key))
      .catch(warn('The session could not be closed'));
  }
  // A scan is what clears old session records away.
  const last = await examine(context, { config }).catch(() => undefined);
  if (last) warnings.push(...describeUnmarked(last.facts, self.owner.start));
  const code = exit?.code ?? TIMED_OUT;
  return {
    exitCode: code === 0 && !isClean ? 1 : code,
    isTimedOut: !exit,
    results: results ?? [],
    warnings: warnings.map((text) => cleanText(text)),
  };
}

const describeUnmarked = (facts: Facts, since: number): string[] =>
  unmarkedIn(facts.table, process.cwd())
    .filter((info) => info.start >= since && !whySpared(facts, info))
    .map(
      (info) =>
        `${describe(facts.table, info)} began in this folder meanwhile, and still runs. Nothing proves that the command started it, so it stays. "orphan-reaper kill ${info.pid}" ends it.`,
    );

async function register({ paths, platform }: Context, self: SessionOwner, run: Run): Promise<void> {
  await recordStart(paths, self, { workspace: process.cwd(), inherited: run.session.inherited });
  markOpen(paths, run.session.key);
  if (platform.fileAt) run.tagFile = fs.realpathSync(sessionFile(paths, run.session.key, 'open'));
}
