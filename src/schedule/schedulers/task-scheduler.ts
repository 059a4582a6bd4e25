// schtasks.exe translates its messages, so only exit codes and XML are read.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { systemFile } from '../../platform/windows/system-file';
import type { Job, Scheduler } from '../types';
import { ask, demand, refusal } from './command';
import { hostArguments, PROBE, SCRIPT_NAME, taskScript, taskXml } from './task-xml';

const schtasks = (): string => systemFile('schtasks.exe');

/** All of a machine's users share one list of tasks. */
const taskName = (job: Job): string => `${job.name}-${os.userInfo().username}`;

const besideRecord = (job: Job, name: string): string => path.join(path.dirname(job.file), name);

export const taskScheduler: Scheduler = {
  name: 'task-scheduler',
  isAvailable: () => Promise.resolve(process.platform === 'win32'),

  async install(job) {
    await installScript(job);
    const file = besideRecord(job, 'task.xml');
    // schtasks.exe rejects UTF-8.
    fs.writeFileSync(file, `\uFEFF${taskXml(job, systemFile('.'), new Date())}`, 'utf16le');
    await demand(schtasks(), ['/create', '/tn', taskName(job), '/xml', file, '/f']);
  },

  async uninstall(job) {
    const deleted = await ask(schtasks(), ['/delete', '/tn', taskName(job), '/f']);
    // A refusal and a task that was not there have the same exit code.
    if (deleted.code !== 0 && (await query(job))) throw refusal(schtasks(), deleted);
    for (const name of ['task.xml', SCRIPT_NAME]) fs.rmSync(besideRecord(job, name), { force: true });
  },

  // Earlier tasks ran `conhost --headless`, and had no script.
  isOutdated: (job) => !fs.existsSync(besideRecord(job, SCRIPT_NAME)),

  async isActive(job) {
    const xml = await query(job);
    return xml !== undefined && !xml.includes('<Enabled>false</Enabled>');
  },
};

/** A policy can switch Windows Script Host off, and the task would then fail every time without a word. */
async function installScript(job: Job): Promise<void> {
  const script = besideRecord(job, SCRIPT_NAME);
  fs.writeFileSync(script, taskScript(job, systemFile('.')));
  const { code } = await ask(systemFile('wscript.exe'), hostArguments(script, PROBE.argument));
  if (code === PROBE.exitCode) return;
  fs.rmSync(script);
  throw new Error(
    'Windows Script Host is switched off here, and without it the task would open a window at every sweep.',
  );
}

async function query(job: Job): Promise<string | undefined> {
  const { code, stdout } = await ask(schtasks(), ['/query', '/tn', taskName(job), '/xml']);
  return code === 0 ? stdout : undefined;
}
