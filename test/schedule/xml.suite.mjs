import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { agentPlist } from '../../src/schedule/schedulers/launchd-plist';
import { taskXml } from '../../src/schedule/schedulers/task-xml';
import { createWorld, installUnscheduled, isAlive, runAsJob } from './world.mjs';

const READ_PLIST = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';

test("plistlib reads the launchd agent, and the agent's command sweeps", async () => {
  const world = createWorld();
  const job = await installUnscheduled(world);
  const agent = JSON.parse(execFileSync('python3', ['-c', READ_PLIST], { input: agentPlist(job) }));
  expect(agent).toEqual({
    Label: expect.stringMatching(/^local\.orphan-reaper-\w+\.sweep$/),
    ProgramArguments: [job.launcher.sh, 'schedule', 'run', job.file],
    StartInterval: 900,
    RunAtLoad: true,
  });
  const pid = await world.leak();
  expect(runAsJob(world, agent.ProgramArguments)).toMatchObject({ status: 0, stderr: '' });
  expect(isAlive(pid)).toBe(false);
});

test('xmllint reads the Windows task, with its limits and its folder intact', () => {
  const data = "C:\\Users\\R&D 100% it's é日本😀\\AppData\\Local\\orphan-reaper\\Data";
  const job = { launcher: { cmd: `${data}\\runtime\\orphan-reaper.cmd` }, file: `${data}\\schedule\\job.json` };
  const input = Buffer.from(`\uFEFF${taskXml(job, 'C:\\Windows\\System32', new Date(1e12))}`, 'utf16le');
  const read = (name) =>
    execFileSync('xmllint', ['--xpath', `string(//*[local-name()="${name}"])`, '-'], {
      input,
      encoding: 'utf8',
    }).trim();
  const expected = {
    Interval: 'PT15M',
    StartBoundary: '2001-09-09T01:46:40Z',
    RunLevel: 'LeastPrivilege',
    DisallowStartIfOnBatteries: 'false',
    StopIfGoingOnBatteries: 'false',
    StartWhenAvailable: 'true',
    ExecutionTimeLimit: 'PT5M',
    Command: 'C:\\Windows\\System32\\wscript.exe',
    Arguments: '//B ..\\schedule\\sweep.js //E:JScript',
    WorkingDirectory: `${data}\\runtime`,
  };
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, read(name)]))).toEqual(expected);
});
