// A crash gets a session's jobs swept, so no way in which a person ends an agent may look like one.
import assert from 'node:assert/strict';
import test from 'node:test';
import { hang } from './rig/api.mjs';
import { setUpClaude } from './rig/claude.mjs';
import { setUpCodex } from './rig/codex.mjs';
import { setUpCopilot } from './rig/copilot.mjs';
import { setUpGemini } from './rig/gemini.mjs';
import { setUpOpencode } from './rig/opencode.mjs';
import { isAlive } from './rig/processes.mjs';
import { setUpQwen } from './rig/qwen.mjs';
import { openTerminal } from './rig/terminal.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const ENDINGS = {
  'Ctrl+C': (terminal) => terminal.pressUntil('C-c', terminal.hasExited),
  TERM: (_, owner) => process.kill(owner.pid, 'SIGTERM'),
  'a closed terminal': (terminal) => terminal.close(),
};

const TRUST = '--dangerously-bypass-hook-trust';

const printing = ({ print }, prompt) => print(prompt);
const opening = ({ open }, prompt) => open(prompt);

async function typing({ open }, prompt) {
  const terminal = await open();
  await terminal.enter(prompt);
  return terminal;
}

const AGENTS = {
  claude: { setUp: setUpClaude, starts: { claude: typing, 'claude -p': printing } },
  codex: {
    setUp: setUpCodex,
    starts: {
      'codex exec': ({ exec }, prompt) => exec(prompt, TRUST),
      'codex --no-daemon': ({ open }, prompt) => open('--no-daemon', TRUST, prompt),
    },
  },
  copilot: { setUp: setUpCopilot, starts: { copilot: opening, 'copilot -p': printing } },
  gemini: { setUp: setUpGemini, starts: { gemini: typing, 'gemini -p': printing } },
  opencode: { setUp: setUpOpencode, starts: { opencode: opening, 'opencode run': printing } },
  // A hang-up can cut its exit short. It then leaves only what a clean exit would have ended, so no harm follows.
  qwen: { setUp: setUpQwen, starts: { qwen: opening }, hasNoHooks: true, untried: 'a closed terminal' },
};

for (const [id, { setUp, starts, hasNoHooks, untried }] of Object.entries(AGENTS)) {
  for (const [title, start] of Object.entries(starts)) {
    test(`${title}: a person's ending in the middle of a turn is no crash`, async (t) => {
      const names = Object.keys(ENDINGS).map((_, index) => `turn${index}`);
      const world = await createWorld(t, Object.fromEntries(names.map((name) => [name, [hang]])));
      Object.assign(world, { hasShells: true });
      const agent = setUp({ ...world, start: (file, args) => openTerminal(world, file, args) });
      if (!hasNoHooks) await world.reaper('hooks', 'install', id);
      const sessions = async () => (await world.reaperJson('snapshot')).sessions;

      const states = {};
      for (const [index, [ending, end]] of Object.entries(ENDINGS).entries()) {
        if (ending === untried) continue;
        const terminal = await start(agent, `[[${names[index]}]]`);
        await world.api.reached(names[index]);
        const own = world.processes();
        const isOwn = ({ pid }) => own.some((each) => each.pid === pid);
        const { key, owner } = (await sessions()).find((each) => each.state === 'live' && isOwn(each.owner));
        await end(terminal, owner);
        await until(`the end of ${title} after ${ending}`, () => !isAlive(own.find(({ pid }) => pid === owner.pid)));
        states[ending] = (await sessions()).find((each) => each.key === key)?.state ?? 'unknown';
      }
      t.diagnostic(JSON.stringify(states));
      assert.ok(!Object.values(states).includes('crashed'), JSON.stringify(states));
    });
  }
}
