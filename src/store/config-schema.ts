import * as v from 'valibot';
import { DURATION_HELP, parseDuration } from '../text/format';
import { durationPattern } from './config-durations';

const CONFIG_FORMAT = 1;

function duration(description: string, most?: string) {
  const help = `must be ${DURATION_HELP}`;
  const maxMs = most === undefined ? undefined : parseDuration(most);
  const forEditors = {
    // Made only for the JSON schema, since it would add milliseconds to every hook.
    get pattern() {
      return durationPattern(maxMs);
    },
    patternErrorMessage: `This ${help}${most ? `, and at most "${most}"` : ''}.`,
  };
  return v.pipe(
    v.union([v.pipe(v.string(), v.metadata(forEditors)), v.literal(0)], help),
    v.description(description),
    v.transform((value) => parseDuration(String(value))),
    v.number(help),
    v.maxValue(maxMs ?? Infinity, `must be at most "${most ?? ''}"`),
  );
}

const flag = (description: string) => v.pipe(v.boolean('must be true or false'), v.description(description));

const atLeast = (least: number, description: string) =>
  v.pipe(v.number('must be a number'), v.minValue(least, `must be at least ${least}`), v.description(description));

const percent = (description: string) => v.pipe(atLeast(0, description), v.maxValue(100, 'must be at most 100'));
const section = <T extends v.ObjectEntries>(entries: T) => v.strictObject(entries, 'must be an object');

const glob = v.pipe(v.string('must be a string'), v.regex(/\S/, 'must not be empty'), v.maxLength(1000, 'is too long'));

const jobRule = section({
  job: v.pipe(glob, v.description('A glob for the program and its arguments, such as "nodemon api.js".')),
  in: v.pipe(glob, v.description('A glob for its working folder. "*" is every project.')),
});

const rules = (description: string) =>
  v.pipe(
    v.array(v.union([glob, jobRule], 'must be a string, or an object with "job" and "in"'), 'must be a list of globs'),
    v.description(description),
  );

const rates = section({
  input: atLeast(0, 'US dollars for a million tokens of input.'),
  output: atLeast(0, 'US dollars for a million tokens of output.'),
  cacheRead: atLeast(0, 'US dollars for a million tokens read from the cache.'),
  cacheWrite: v.optional(atLeast(0, 'US dollars for a million tokens written to the cache. By default as for input.')),
});

export const configSchema = section({
  $schema: v.optional(v.string('must be a string')),
  format: v.optional(
    v.literal(CONFIG_FORMAT, 'is not one that this release can read. Update Orphan Reaper.'),
    CONFIG_FORMAT,
  ),
  autoReap: v.optional(flag('Let windows, hooks and the scheduler end abandoned processes without asking.'), true),
  minAge: v.optional(duration('How old an allowlisted orphan must be before a sweep ends it.'), '5m'),
  grace: v.optional(duration('How long a process has to exit before it is killed.', '1m'), '3s'),
  allow: v.optional(
    rules(
      'More programs to end once ownerless: globs for a name, package, script or executable, or jobs in a project.',
    ),
    [],
  ),
  protect: v.optional(
    rules('Programs never to touch: globs for a name, package, path or whole command line, or jobs in a project.'),
    [],
  ),
  reapDetached: v.optional(flag('Also end orphans that were detached on purpose, as with nohup or setsid.'), false),
  reapLeftoversAfter: v.optional(duration('End what a session left running this long after its end. Off by default.')),
  guard: v.optional(flag('Let the hooks refuse an agent’s command that would end what is not its own.'), true),
  containers: v.optional(flag('Show and stop the containers of a local engine that is running.'), true),
  parkIdleAfter: v.optional(duration('Let sweeps park a session that has been idle for this long. Off by default.')),
  runaway: v.optional(
    section({
      after: v.optional(duration('How long a job must grow or be busy before you are told. 0 never tells.'), '10m'),
      memoryPercent: v.optional(percent('Tell of a job that keeps growing past this share of all memory.'), 10),
      cpuPercent: v.optional(atLeast(1, 'Tell of a job that uses this much of a core while its session is idle.'), 80),
      limitPercent: v.optional(
        percent('Tell of a job that holds this share of the limit on descriptors or terminals.'),
        50,
      ),
      lowMemoryPercent: v.optional(
        percent('Say what parking would free once less than this share of memory is left.'),
        10,
      ),
    }),
    {},
  ),
  subagents: v.optional(
    section({
      contract: v.optional(
        v.pipe(
          v.union([v.string(), v.literal(false)], 'must be text, or false'),
          v.description('Replaces the lifecycle instruction that every subagent is given. false gives none.'),
        ),
      ),
      maxRuntime: v.optional(duration('Stop a subagent that has run for longer. Off by default.')),
      tokenBudget: v.optional(atLeast(1, 'Stop a subagent that has spent more tokens. Off by default.')),
      costBudget: v.optional(
        atLeast(0, 'Stop a subagent whose estimated cost is more US dollars than this. Off by default.'),
      ),
      maxOrphanTime: v.optional(duration('Stop a subagent that outlives its parent for longer. Off by default.')),
      prices: v.optional(
        v.pipe(
          v.record(v.string(), rates, 'must be an object'),
          v.description('Prices by model name, for a model that has none or where yours differ.'),
        ),
        {},
      ),
      noticeAfter: v.optional(
        duration(
          'Tell of subagents that still spend this long after the work that they served has ended. 0 never tells.',
        ),
        '10m',
      ),
      fanOutWarning: v.optional(
        atLeast(0, 'Warn when a session starts this many subagents within a minute. 0 never warns.'),
        20,
      ),
    }),
    {},
  ),
  schedule: v.optional(
    section({ enabled: v.optional(flag('false stops the scheduled sweep, and keeps it from installing itself.')) }),
    {},
  ),
});

/** Durations are in milliseconds. */
export type Config = v.InferOutput<typeof configSchema>;
