// Reads /proc on its own, so that the scenarios do not take the product's word for what runs.
import fs from 'node:fs';
import { statOf } from '../../support/world.mjs';

function read(pid) {
  try {
    const { state, ppid, ticks } = statOf(pid);
    if (state === 'Z') return undefined;
    const command = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
    const env = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    return { pid, ppid, start: ticks, command, env };
  } catch {
    return undefined;
  }
}

/** The processes whose environment has this NAME=value entry. */
export const processesWith = (entry) =>
  fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => read(Number(name)))
    .filter((info) => info?.env.includes(entry));

/** By its state alone: a large process loses its environment well before it has exited. */
export function isAlive({ pid, start }) {
  const stat = statOf(pid);
  return stat?.ticks === start && stat.state !== 'Z';
}

export function kill(info, signal = 'SIGKILL') {
  try {
    if (isAlive(info)) process.kill(info.pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
