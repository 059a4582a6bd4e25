// Current CPU use is the difference between two readings. A long-lived caller has the previous scan's; a first scan
// waits briefly for a second reading, and only when a process looks busy.
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo } from '../types';
import type { Cache } from './read-process';
import { parseStat, type Stat } from './parse-process';
import { readStatLine } from './procfs';

interface Sample {
  stat: Stat;
  at: number;
  percent?: number;
}

export type CpuSamples = Map<number, Sample>;

const WINDOW_MS = 200;
const START_UP_MS = 10_000;
const BUSY_SHARE = 0.2;

export async function inspectCpu(processes: readonly ProcessInfo[], cache: Cache, samples: CpuSamples): Promise<void> {
  for (const pid of samples.keys()) if (!cache.has(pid)) samples.delete(pid);
  const uptime = os.uptime() * 1000;
  const looksBusy = ({ stat, percent }: Sample): boolean => {
    const age = uptime - stat.start;
    return percent === undefined && (stat.state === 'R' || (age > START_UP_MS && stat.cpuMs > age * BUSY_SHARE));
  };
  const busy = processes.filter((info) => {
    const known = cache.get(info.pid);
    return (
      known !== undefined && looksBusy(measure(info, known.stat, known.statAt, samples)) && info.pid !== process.pid
    );
  });
  if (busy.length === 0) return;
  await sleep(WINDOW_MS + 5);
  for (const info of busy) {
    try {
      measure(info, parseStat(readStatLine(info.pid)), performance.now(), samples);
    } catch {
      // It has exited meanwhile.
    }
  }
}

function measure(info: ProcessInfo, stat: Stat, at: number, samples: CpuSamples): Sample {
  let sample = samples.get(info.pid);
  if (sample?.stat.start !== stat.start) sample = { stat, at };
  else if (at - sample.at >= WINDOW_MS) {
    sample = { stat, at, percent: (100 * (stat.cpuMs - sample.stat.cpuMs)) / (at - sample.at) };
  }
  samples.set(info.pid, sample);
  info.cpuPercent = Math.round(sample.percent ?? 0);
  return sample;
}
