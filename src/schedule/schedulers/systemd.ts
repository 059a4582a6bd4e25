import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writePrivate } from '../../files/write';
import type { Job, Scheduler } from '../types';
import { demand, succeeds } from './command';
import { serviceUnit, timerUnit } from './systemd-units';

const tryTo = (...args: string[]): Promise<boolean> => succeeds('systemctl', ['--user', ...args]);
const systemctl = (...args: string[]): Promise<void> => demand('systemctl', ['--user', ...args]);

export const systemd: Scheduler = {
  name: 'systemd',
  isAvailable: async () => process.platform === 'linux' && tryTo('show-environment'),
  isActive: (job) => tryTo('is-active', `${job.name}.timer`),

  async install(job) {
    const { service, timer } = unitFiles(job);
    writePrivate(service, serviceUnit(job));
    writePrivate(timer, timerUnit());
    // By path, since the manager does not search this folder when its XDG_CONFIG_HOME is not ours.
    await systemctl('link', '--force', service);
    await systemctl('enable', '--force', timer);
    await systemctl('daemon-reload');
    await systemctl('restart', `${job.name}.timer`);
  },

  // The files go even where the manager cannot be reached, as in a session without a bus.
  async uninstall(job) {
    const { service, timer, wanted } = unitFiles(job);
    await tryTo('stop', `${job.name}.timer`);
    await tryTo('clean', '--what=state', `${job.name}.timer`);
    await tryTo('disable', `${job.name}.timer`, `${job.name}.service`);
    for (const file of [wanted, timer, service]) fs.rmSync(file, { force: true });
    await tryTo('daemon-reload');
    await tryTo('reset-failed', `${job.name}.service`);
  },
};

function unitFiles({ name, env }: Job): Record<'service' | 'timer' | 'wanted', string> {
  const folder = path.resolve(env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'systemd', 'user');
  return {
    service: path.join(folder, `${name}.service`),
    timer: path.join(folder, `${name}.timer`),
    wanted: path.join(folder, 'timers.target.wants', `${name}.timer`),
  };
}
