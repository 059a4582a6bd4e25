import { expect, test } from 'vitest';
import { launchdServiceOf, parseLaunchctlList } from '../../../src/platform/darwin/launchd';
import { damaged, holds, outcomeOf } from '../fixtures/fuzz.mjs';

const LIST = `PID\tStatus\tLabel
33457\t0\tapplication.com.microsoft.VSCode.35898448.35898454
-\t-9\tcom.apple.sociallayerd
45538\t0\tdev.context7 server
`;
const serviceOf = launchdServiceOf(parseLaunchctlList(LIST));
const leader = { pid: 7, ppid: 1, pgid: 7 };

test.for([
  ['an app', { pid: 33457 }, undefined, 'launchd'],
  ['a listed job', { pid: 45538 }, undefined, 'launchd'],
  [
    "an app's XPC service",
    { ...leader, executable: '/A.app/Contents/XPCServices/B.xpc/Contents/MacOS/B' },
    '0',
    'launchd',
  ],
  ["another domain's job", leader, 'org.example.daemon', 'launchd'],
  ["an orphan of another domain's job", { ...leader, pgid: 3 }, 'org.example.daemon', undefined],
  ["an orphan that inherited a listed job's label", leader, 'dev.context7 server', undefined],
  ['an orphan of an app that has quit', leader, 'application.com.googlecode.iterm2.1.2', undefined],
  ['an orphan from a terminal', leader, '0', undefined],
])('%s', ([, info, label, service]) => expect(serviceOf(info, { XPC_SERVICE_NAME: label })).toBe(service));

test.for(['', 'PID\tStatus\tLabel\n', 'Could not find domain\n'])('%j is a failure, not "no jobs"', (output) => {
  expect(() => parseLaunchctlList(output)).toThrow('launchctl');
});

test('a damaged list is refused, or holds whole PIDs', () => {
  holds(damaged(LIST), (text) => {
    const jobs = outcomeOf(() => parseLaunchctlList(text));
    if (jobs instanceof Error) expect(jobs.message).toMatch('launchctl');
    else expect([...jobs.pids].every(Number.isInteger)).toBe(true);
  });
});
