// The worker thread's entry. The reaper reads /proc synchronously, and every extension shares the host's thread.
import { parentPort, workerData } from 'node:worker_threads';
import { createContext } from '../../reaper/context';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { createApi } from './api';
import { createMonitor } from './monitor';
import type { Reply, Request, WindowState, WorkerEvent } from './protocol';

const post = (message: Reply | WorkerEvent) => parentPort?.postMessage(message);

const context = createContext();
const monitor = createMonitor(context, workerData as WindowState, post);
const api = createApi(context, monitor);

async function answer({ id, method, args }: Request): Promise<void> {
  try {
    post({ type: 'reply', id, value: await (api[method] as (...values: unknown[]) => unknown)(...args) });
  } catch (error) {
    post({ type: 'reply', id, error: { name: (error as Error).name, message: cleanText(messageOf(error)) } });
  }
}

parentPort?.on('message', (request: Request) => void answer(request));
