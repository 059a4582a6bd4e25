// No user manager runs here. systemd's own tools read the units, and the real systemctl makes and removes the links.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, fakePrograms, isAlive, runAsJob } from './world.mjs';

async function install() {
  const world = createWorld();
  Object.assign(world.env, { XDG_CONFIG_HOME: path.join(world.home, 'R&D 100% é'), XDG_RUNTIME_DIR: world.home });
  fakePrograms(world, { systemctl: 'case $2 in link|enable|disable) SYSTEMD_OFFLINE=1 exec systemctl "$@";; esac' });
  expect(await world.schedule('install')).toMatchObject({ stderr: '', stdout: expect.stringMatching(/systemd/) });
  const folder = path.join(world.env.XDG_CONFIG_HOME, 'systemd', 'user');
  const [service, timer] = fs.readdirSync(folder).sort();
  const verify = (env) =>
    spawnSync('/usr/bin/systemd-analyze', ['--user', 'verify', service, timer], {
      cwd: folder,
      env: { ...world.env, ...env },
      encoding: 'utf8',
    });
  return { world, folder, timer, verify };
}

test('systemd-analyze accepts the units without a warning, and reads the timer as every 15 minutes', async () => {
  const { verify } = await install();
  expect(verify()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  const { stdout } = verify({ SYSTEMD_LOG_LEVEL: 'debug' });
  expect(stdout).toContain('OnCalendar: *-*-* *:00/15:00');
  expect(stdout).toContain('Persistent: yes');
  expect(stdout).toContain('TimeoutStartSec: 5min');
});

test('the command, as systemd parsed it, sweeps', async () => {
  const { world, verify } = await install();
  const [, line] = /Command Line: (.*)/.exec(verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout);
  // The dump is quoted for a shell. systemd turns $$ into $ only as it starts the command.
  const words = execFileSync('/bin/sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
  const pid = await world.leak();
  expect(runAsJob(world, words.replaceAll('$$', '$').trimEnd().split('\n'))).toMatchObject({ status: 0, stderr: '' });
  expect(isAlive(pid)).toBe(false);
});

test('the timer is enabled, and uninstalling leaves no unit or link', async () => {
  const { world, folder, timer } = await install();
  expect(fs.realpathSync(path.join(folder, 'timers.target.wants', timer))).toBe(path.join(folder, timer));
  expect((await world.schedule('uninstall')).code).toBe(0);
  expect(fs.readdirSync(world.env.XDG_CONFIG_HOME, { recursive: true }).join()).not.toContain('orphan-reaper');
});
