// Reads /proc on its own, so that the scenarios do not take the product's word for what runs.
import fs from 'node:fs';

function read(pid) {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    const command = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
    const env = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    return { pid, ppid: Number(fields[1]), start: fields[19], command, env };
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

export const isAlive = ({ pid, start }) => read(pid)?.start === start;

export function kill(info, signal = 'SIGKILL') {
  try {
    if (isAlive(info)) process.kill(info.pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
