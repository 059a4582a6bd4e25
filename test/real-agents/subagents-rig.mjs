import assert from 'node:assert/strict';
import { bash, call, say } from './rig/api.mjs';
import { setUpClaude } from './rig/claude.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

/** Starts the subagent that follows the script `name`, and is described by that name. */
export const launch = (name, input) =>
  call('Agent', { description: name, prompt: `[[${name}]]`, subagent_type: 'general-purpose', ...input });
export const launchAndWait = (name) => launch(name, { run_in_background: false });
export const background = (command) => bash(command, { run_in_background: true });

/** A model that has a price, and its rates in dollars for a million tokens, as Anthropic lists them. */
export const MODEL = 'claude-sonnet-4-6';
export const costOf = ({ input, output, cacheCreation, cacheRead }) =>
  (input * 3 + output * 15 + cacheCreation * 3.75 + cacheRead * 0.3) / 1e6;

export const assertCost = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 1e-9, `$${actual} for $${expected}`);

/** A reply of several blocks, whose token counts are like no other's. */
export const costing =
  (n, ...blocks) =>
  (request) => {
    request.usage = {
      input_tokens: n,
      output_tokens: 2 * n + 1,
      cache_creation_input_tokens: 3 * n + 2,
      cache_read_input_tokens: 5 * n + 3,
    };
    return [say('thinking aloud'), ...blocks];
  };

/** A script that never ends by itself. */
export const runaway = () => bash('sleep 0.2');

/** A step that is held back until a gate opens. */
export const after =
  ({ opened }, step) =>
  () =>
    opened.then(() => step);

export async function setUp(t, scripts, { subagents, hooks = true, agent = 'claude', setUpAgent = setUpClaude } = {}) {
  const world = await createWorld(t, scripts);
  const program = setUpAgent(world);
  if (subagents) world.write('reaper/config.json', { subagents });
  if (hooks) await world.reaper('hooks', 'install', agent);

  const requestsOf = (name) => world.api.requests.filter((request) => request.name === name);
  let report;
  return {
    world,
    [agent]: program,
    requestsOf,
    /** Waits until the table's rows, by description, and its notices pass a check, and gives the rows. */
    table: (check = () => true) =>
      until(
        () => `${check} in ${JSON.stringify(report, undefined, 1)}`,
        async () => {
          report = await world.reaperJson('subagents');
          const rows = Object.fromEntries(report.subagents.map((row) => [row.description, row]));
          return check(rows, report.notices) && rows;
        },
      ),
    /** The tokens that the API served to these scripts. */
    served(...names) {
      const answered = names.flatMap(requestsOf).filter(({ isAnswered }) => isAnswered);
      const sum = (field) => answered.reduce((total, { usage }) => total + usage[field], 0);
      const [input, output] = [sum('input_tokens'), sum('output_tokens')];
      const [cacheCreation, cacheRead] = [sum('cache_creation_input_tokens'), sum('cache_read_input_tokens')];
      return { input, output, cacheCreation, cacheRead, total: input + output + cacheCreation + cacheRead };
    },
    isRunning: (pattern) => world.processes().some(({ command }) => pattern.test(command)),
    stopsInHistory: async () => (await world.reaperJson('history')).entries.filter(({ kind }) => kind === 'subagent'),
  };
}

export const occurrences = (text, part) => text.split(part).length - 1;
