import { bash, call } from './rig/api.mjs';
import { setUpClaude } from './rig/claude.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

/** Starts the subagent that follows the script `name`, and is described by that name. */
export const launch = (name, input) =>
  call('Agent', { description: name, prompt: `[[${name}]]`, subagent_type: 'general-purpose', ...input });
export const launchAndWait = (name) => launch(name, { run_in_background: false });
export const background = (command) => bash(command, { run_in_background: true });

/** A script that never ends by itself. */
export const runaway = () => bash('sleep 0.2');

/** A step that is held back until a gate opens. */
export const after =
  ({ opened }, step) =>
  () =>
    opened.then(() => step);

export async function setUp(t, scripts, { subagents, hooks = true } = {}) {
  const world = await createWorld(t, scripts);
  const claude = setUpClaude(world);
  if (subagents) world.write('reaper/config.json', { subagents });
  if (hooks) await world.reaper('hooks', 'install', 'claude');

  const requestsOf = (name) => world.api.requests.filter((request) => request.name === name);
  let report;
  return {
    world,
    claude,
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
