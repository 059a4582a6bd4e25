// Plain `codex`, whose daemon runs the jobs of every terminal's conversation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { loadSource } from '../support/load-source.mjs';
import { say } from './rig/api.mjs';
import { codexShell, setUpCodex } from './rig/codex.mjs';
import { assertFates, assertNoHookFailed } from './rig/leftovers.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const { createReaper } = loadSource('api/index');
const NAMES = ['shop', 'blog', 'twin'];
const portsOf = ({ processes }) => processes.flatMap(({ listens = [] }) => listens);

for (const isHooked of [false, true]) {
  test(`Codex ${isHooked ? 'with' : 'without'} hooks: each conversation is a session with its own jobs`, async (t) => {
    const serving = (name) => [codexShell(`python3 -m http.server -b 127.0.0.1 0 -d ${name}`), say(`${name} runs`)];
    const world = await createWorld(t, Object.fromEntries(NAMES.map((name) => [name, serving(name)])));
    world.hasShells = true;
    const blog = path.join(world.folder, 'blog');
    fs.mkdirSync(blog);
    const codex = setUpCodex(world, { trusted: [blog] });
    if (isHooked) await world.reaper('hooks', 'install', 'codex');
    const reaper = createReaper({ env: { ...world.env, CODEX_HOME: path.join(world.home, '.codex') } });

    async function open(name, workspace, mustTrust = false) {
      const terminal = codex.openIn(workspace);
      if (mustTrust) {
        await terminal.sees(/Trust all and continue/);
        await terminal.pressUntil('Down', () => /› 2\. Trust all/.test(terminal.screen()));
        terminal.press('Enter');
      }
      await terminal.sees(/scripted default/);
      await terminal.enter(`[[${name}]]`);
      await terminal.pressEnterUntil(() => world.api.requests.some((request) => request.name === name));
      await terminal.sees(new RegExp(`${name} runs`));
      return { terminal, job: await world.find(new RegExp(`^\\S*python3 -m http.server .* ${name}$`)) };
    }
    const has = ({ processes }, { job }) => processes.some(({ pid }) => pid === job.pid);
    async function look() {
      const report = await world.reaperJson('scan');
      const isHere = ({ workspace }) => workspace?.startsWith(world.folder);
      const daemons = world.processes().map(({ pid }) => pid);
      return {
        ...report,
        sessions: report.sessions.filter(isHere),
        hosts: report.hosts.filter(({ owner }) => daemons.includes(owner.pid)),
      };
    }

    const shop = await open('shop', world.workspace, isHooked);
    const others = [await open('blog', blog), await open('twin', world.workspace)];
    const first = await until('three ports', async () => {
      const report = await look();
      return report.sessions.flatMap(portsOf).length === 3 && report;
    });
    const rows = [shop, ...others].map((each) => first.sessions.find((session) => has(session, each)));
    assert.equal(first.sessions.length, 3);
    assert.deepEqual(
      rows.map((row) => [row.state, path.basename(row.workspace), portsOf(row).length]),
      ['shop', 'blog', 'shop'].map((folder) => ['live', folder, 1]),
    );
    assert.equal(new Set(rows.map(({ owner }) => owner.pid)).size, 3);
    assert.deepEqual(
      // Its name has its PID too while another scenario's daemon runs.
      first.hosts.map((host) => [host.name.replace(` (${host.owner.pid})`, ''), portsOf(host)]),
      [['Codex daemon', []]],
    );

    await shop.terminal.enter('/quit');
    await shop.terminal.pressEnterUntil(shop.terminal.hasExited);
    const { findings, sessions } = await look();
    const left = findings.find((finding) => has(finding, shop));
    assert.deepEqual([left.verdict, left.ownerless, left.session], ['review', true, rows[0].key]);
    assert.equal(sessions.find(({ key }) => key === rows[0].key).state, 'ended');
    await reaper.scan();
    const notice = await reaper.tools.claimLeftovers();
    assert.deepEqual([notice.labels, notice.findings.map(({ id }) => id)], [['Codex'], [left.id]]);
    await world.reaper('sweep', '--min-age', '0');

    await reaper.end([{ kind: 'session', id: rows[1].key }]);
    await others[0].terminal.exited();
    const daemon = world.processes().find(({ pid }) => pid === first.hosts[0].owner.pid);
    assertFates({ dead: [others[0].job], alive: [shop.job, others[1].job, daemon] });
    assert.equal(others[1].terminal.hasExited(), false);
    assertNoHookFailed(world);
  });
}
