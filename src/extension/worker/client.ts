import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { ConfigError, InputError } from '../../text/errors';
import type { Call, Reply, Request, WindowState, WorkerEvent } from './protocol';

/** A thread passes an error on without its class. */
const ERRORS: Partial<Record<string, new (message: string) => Error>> = { InputError, ConfigError };

/** The host's end of the worker thread, which starts at the first call and again at the first after a crash. */
export function createClient(
  distFolder: string,
  windowState: () => WindowState,
  onEvent: (event: WorkerEvent) => void,
) {
  const pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let nextId = 0;
  let isStopped = false;

  function start(): Worker {
    let failure = new Error('The scanner stopped');
    return new Worker(path.join(distFolder, 'scanner.js'), { workerData: windowState() })
      .on('message', receive)
      .on('error', (error) => (failure = new Error(`The scanner stopped: ${error.message}`, { cause: error })))
      .on('exit', () => {
        worker = undefined;
        for (const call of pending.values()) call.reject(failure);
        pending.clear();
        if (!isStopped) onEvent({ type: 'crash', message: failure.message });
      });
  }

  function receive(message: Reply | WorkerEvent): void {
    if (message.type !== 'reply') {
      if (!isStopped) onEvent(message);
      return;
    }
    const call = pending.get(message.id);
    pending.delete(message.id);
    if (message.error) call?.reject(new (ERRORS[message.error.name] ?? Error)(message.error.message));
    else call?.resolve(message.value as never);
  }

  const call: Call = (method, ...args) =>
    new Promise((resolve, reject) => {
      if (isStopped) throw new Error('The window is closing');
      const request: Request = { id: nextId++, method, args };
      (worker ??= start()).postMessage(request);
      pending.set(request.id, { resolve, reject });
    });

  return {
    call,
    async stop() {
      const finished = worker && call('finish');
      isStopped = true;
      await finished;
      await worker?.terminate();
    },
  };
}
