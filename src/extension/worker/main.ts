// The worker thread's entry. The reaper reads /proc synchronously, and every extension shares the host's thread.
import { parentPort, workerData } from 'node:worker_threads';
import { createReaper } from '../../api';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { createApi } from './api';
import { createMonitor } from './monitor';
import type { Answer, Question, Reply, Request, WindowState, WorkerEvent } from './protocol';

const post = (message: Reply | Question | WorkerEvent) => parentPort?.postMessage(message);

const reaper = createReaper();
const monitor = createMonitor(reaper, workerData as WindowState, post);
const api = createApi(reaper, monitor);

/** By the id of the request that waits. */
const waiting = new Map<number, (answer: unknown) => void>();

const askerOf =
  (id: number) =>
  (...args: unknown[]) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      post({ type: 'question', id, args });
    }).finally(() => waiting.delete(id));

async function serve({ id, method, args, canAsk }: Request): Promise<void> {
  if (canAsk) args.push(askerOf(id));
  try {
    post({ type: 'reply', id, value: await (api[method] as (...values: unknown[]) => unknown)(...args) });
  } catch (error) {
    post({ type: 'reply', id, error: { name: (error as Error).name, message: cleanText(messageOf(error)) } });
  }
}

parentPort?.on('message', (message: Request | Answer) => {
  if ('answer' in message) waiting.get(message.id)?.(message.answer);
  else void serve(message);
});
