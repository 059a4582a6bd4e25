import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writePrivate } from '../../files/write';
import type { Job, Scheduler } from '../types';
import { demand, succeeds } from './command';
import { agentLabel, agentPlist } from './launchd-plist';

const LAUNCHCTL = '/bin/launchctl';
const UNLOAD_WAIT_MS = 10_000;

const domain = (): string => `gui/${os.userInfo().uid}`;
const target = (job: Job): string => `${domain()}/${agentLabel(job)}`;
const plistFile = (job: Job): string => path.join(os.homedir(), 'Library', 'LaunchAgents', `${agentLabel(job)}.plist`);

/** Only the exit code is used: launchctl(1) makes no promise about what `print` prints. */
const isLoaded = (job: Job): Promise<boolean> => succeeds(LAUNCHCTL, ['print', target(job)]);

export const launchd: Scheduler = {
  name: 'launchd',
  // The domain exists only while the user is logged in at the desktop.
  isAvailable: async () => process.platform === 'darwin' && succeeds(LAUNCHCTL, ['print', domain()]),
  isActive: isLoaded,

  async install(job) {
    await unload(job);
    writePrivate(plistFile(job), agentPlist(job));
    await succeeds(LAUNCHCTL, ['enable', target(job)]);
    await demand(LAUNCHCTL, ['bootstrap', domain(), plistFile(job)]);
  },

  async uninstall(job) {
    fs.rmSync(plistFile(job), { force: true });
    await unload(job);
  },
};

/** `bootout` returns before the job has gone, and `bootstrap` fails until it has. */
async function unload(job: Job): Promise<void> {
  await succeeds(LAUNCHCTL, ['bootout', target(job)]);
  const deadline = performance.now() + UNLOAD_WAIT_MS;
  while (await isLoaded(job)) {
    if (performance.now() > deadline) throw new Error(`launchd did not unload ${agentLabel(job)}`);
    await sleep(100);
  }
}
