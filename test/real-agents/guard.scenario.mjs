// Two sessions side by side. An agent is only ever given the ports and PIDs of this test's own servers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { bash, hang } from './rig/api.mjs';
import { setUpClaude } from './rig/claude.mjs';
import { codexShell, setUpCodex } from './rig/codex.mjs';
import { copilotShell, setUpCopilot } from './rig/copilot.mjs';
import { geminiShell, setUpGemini } from './rig/gemini.mjs';
import { program } from './rig/install.mjs';
import { assertFates, assertNoHookFailed } from './rig/leftovers.mjs';
import { opencodeShell, setUpOpencode } from './rig/opencode.mjs';
import { isAlive } from './rig/processes.mjs';
import { qwenShell, setUpQwen } from './rig/qwen.mjs';
import { openTerminal } from './rig/terminal.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const SERVER = `const [name, port = 0] = process.argv.slice(2);
const server = require('node:net').createServer().listen(port, () => require('node:fs').writeFileSync(name + '.port', '' + server.address().port));`;

const AGENTS = {
  claude: { setUp: setUpClaude, shell: bash, background: { run_in_background: true }, args: [] },
  codex: { setUp: setUpCodex, shell: codexShell, args: [], mustTrust: true },
  copilot: { setUp: setUpCopilot, shell: copilotShell, background: { mode: 'async' }, args: ['--allow-all', '-i'] },
  gemini: { setUp: setUpGemini, shell: geminiShell, background: { is_background: true }, args: ['--yolo', '-i'] },
  opencode: { setUp: setUpOpencode, shell: opencodeShell, after: '>/dev/null 2>&1 &', args: ['--prompt'] },
  qwen: { setUp: setUpQwen, shell: qwenShell, background: { is_background: true }, args: ['--yolo', '-i'] },
};

for (const [id, { setUp, shell, background, after = '', args, mustTrust }] of Object.entries(AGENTS)) {
  test(`${id}: it is told who has the port, its kill of that is refused, and its corrected command runs`, async (t) => {
    const serves = (name) => shell(`node serve.js ${name} ${after}`.trim(), background);
    const portOf = (name) => {
      const file = path.join(world.workspace, `${name}.port`);
      return until(`the port of ${name}`, () => fs.existsSync(file) && fs.readFileSync(file, 'utf8'));
    };
    let own;
    const world = await createWorld(t, {
      neighbour: [serves('neighbour'), hang],
      caller: [
        serves('own'),
        async () => shell(`node serve.js twin ${await portOf('neighbour')}`),
        async () => {
          own = await world.find(/^node serve.js own/);
          return shell(`fuser -k ${await portOf('neighbour')}/tcp ${await portOf('own')}/tcp`);
        },
        ({ text }) => shell(/To end only your own part, run: (kill \d+)/.exec(text)?.[1] ?? 'true'),
        hang,
      ],
    });
    world.hasShells = true;
    world.write(path.join(world.workspace, 'serve.js'), SERVER);
    setUp(world);
    await world.reaper('hooks', 'install', id);

    const first = openTerminal(world, program(id), [...args, '[[neighbour]]']);
    if (mustTrust) {
      await first.sees(/Trust all and continue/);
      await first.pressUntil('Down', () => /› 2\. Trust all/.test(first.screen()));
      first.press('Enter');
    }
    await world.api.reached('neighbour', 1);
    const neighbour = await world.find(/^node serve.js neighbour/);
    openTerminal(world, program(id), [...args, '[[caller]]']);

    const said = async (turn) =>
      (await world.api.reached('caller', turn)).text.match(/Orphan Reaper: [^\n]{0,400}/g)?.join('\n') ?? '';
    assert.match(
      await said(2),
      new RegExp(`Port ${await portOf('neighbour')} is held by .*PID ${neighbour.pid}.*Leave it running`),
    );
    assert.match(await said(3), new RegExp(`not yours: .*PID ${neighbour.pid}.* is a job of .*run: kill ${own.pid}`));
    await until('its own server to end', () => !isAlive(own));
    assertFates({ alive: [neighbour] });
    assert.deepEqual(
      (await world.reaperJson('history')).entries.map(({ outcome }) => outcome),
      ['refused'],
    );
    assertNoHookFailed(world);
  });
}
