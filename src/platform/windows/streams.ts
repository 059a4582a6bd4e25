// Standard input and output. Siblings can inherit a pipe's other end, so an open pipe says less than who made it.
import type { Identity, ProcessInfo, Stream } from '../types';
import type { SystemCalls } from './api';
import { ACCESS, valueOf, withProcess } from './api';
import { readStandardHandles } from './peb';
import { keyOf } from './snapshot';
import { probeHandles, type HandleFacts } from './stream-probe';

/** How long an answer that can still change is used. */
const ASK_AGAIN_MS = 60_000;

interface Answer {
  streams: HandleFacts[];
  at: number;
  hadCreator: boolean;
}

/** Fills in `stdin`, `stdout` and `stdoutPath`, given the last listing. What cannot be told stays absent. */
export function createStreamReader(api: SystemCalls) {
  const answers = new Map<string, Answer>();

  return async (processes: readonly ProcessInfo[], listing: readonly Identity[]): Promise<void> => {
    const starts = new Map(listing.map(({ pid, start }) => [pid, start]));
    const listed = new Set(listing.map(keyOf));
    for (const key of answers.keys()) if (!listed.has(key)) answers.delete(key);

    function stateOf(info: ProcessInfo, { path, creator = NaN, isBroken }: HandleFacts = {}): Stream | undefined {
      if (path) return 'file';
      // A younger process only has the creator's PID.
      if ((starts.get(creator) ?? Infinity) <= info.start) return 'peer-alive';
      return isBroken ? 'peer-gone' : undefined;
    }
    const hasCreator = (info: ProcessInfo, streams: HandleFacts[]): boolean =>
      streams.some((facts) => stateOf(info, facts) === 'peer-alive');
    function isOutdated(info: ProcessInfo): boolean {
      const answer = answers.get(keyOf(info));
      if (!answer || answer.hadCreator !== hasCreator(info, answer.streams)) return true;
      return performance.now() - answer.at > ASK_AGAIN_MS && answer.streams.some((facts) => !stateOf(info, facts));
    }

    // A desktop app has no standard handles.
    const asked = processes.filter(isOutdated).flatMap((info) => {
      const handles = readStandardHandles(api, info) ?? [];
      return handles.some(Boolean) ? { info, handles } : [];
    });
    const pairs = asked.flatMap(({ info, handles }) => handles.map((handle): [number, number] => [info.pid, handle]));
    const found = await probeHandles(api, pairs);
    for (const [index, { info }] of asked.entries()) {
      const streams = found.slice(2 * index, 2 * index + 2);
      // The child knew only the PID, so its answer counts only if the process has outlived the question.
      if (streams.length === 0 || !valueOf(withProcess(api, info, ACCESS.query, () => true))) continue;
      answers.set(keyOf(info), { streams, at: performance.now(), hadCreator: hasCreator(info, streams) });
    }

    for (const info of processes) {
      const [input, output] = answers.get(keyOf(info))?.streams ?? [];
      const stdoutPath = output?.path?.replace(/^\\\\\?\\(?=\w:)/, '');
      Object.assign(info, { stdin: stateOf(info, input), stdout: stateOf(info, output), stdoutPath });
    }
  };
}
