// schtasks.exe translates its messages, so only exit codes and XML are read.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { systemFile } from '../../platform/windows/system-file';
import type { Job, Scheduler } from '../types';
import { ask, demand, refusal } from './command';
import { taskXml } from './task-xml';

const schtasks = (): string => systemFile('schtasks.exe');

/** All of a machine's users share one list of tasks. */
const taskName = (job: Job): string => `${job.name}-${os.userInfo().username}`;

export const taskScheduler: Scheduler = {
  name: 'task-scheduler',
  isAvailable: () => Promise.resolve(process.platform === 'win32'),

  async install(job) {
    const file = path.join(path.dirname(job.file), 'task.xml');
    // schtasks.exe rejects UTF-8.
    fs.writeFileSync(file, `\uFEFF${taskXml(job, systemFile('.'), new Date())}`, 'utf16le');
    await demand(schtasks(), ['/create', '/tn', taskName(job), '/xml', file, '/f']);
  },

  async uninstall(job) {
    const deleted = await ask(schtasks(), ['/delete', '/tn', taskName(job), '/f']);
    // A refusal and a task that was not there have the same exit code.
    if (deleted.code !== 0 && (await query(job))) throw refusal(schtasks(), deleted);
    fs.rmSync(path.join(path.dirname(job.file), 'task.xml'), { force: true });
  },

  async isActive(job) {
    const xml = await query(job);
    return xml !== undefined && !xml.includes('<Enabled>false</Enabled>');
  },
};

async function query(job: Job): Promise<string | undefined> {
  const { code, stdout } = await ask(schtasks(), ['/query', '/tn', taskName(job), '/xml']);
  return code === 0 ? stdout : undefined;
}
