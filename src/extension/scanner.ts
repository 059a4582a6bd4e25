import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Api, Method, Reply, Request, WindowState, WorkerEvent } from './worker/protocol';

export type Call = <M extends Method>(method: M, ...args: Parameters<Api[M]>) => Promise<Awaited<ReturnType<Api[M]>>>;

export interface Scanner {
  call: Call;
  stop(): Promise<void>;
}

export interface ScannerOptions {
  distFolder: string;
  windowState(): WindowState;
  onEvent(event: WorkerEvent): void;
  onCrash(error: Error): void;
}

/** The host's end of the worker thread, which starts at the first call and again at the first after a crash. */
export function createScanner(options: ScannerOptions): Scanner {
  const pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let nextId = 0;
  let isStopped = false;

  function start(): Worker {
    let failure = new Error('The scanner stopped');
    return new Worker(path.join(options.distFolder, 'scanner.js'), { workerData: options.windowState() })
      .on('message', receive)
      .on('error', (error) => (failure = new Error(`The scanner stopped: ${error.message}`, { cause: error })))
      .on('exit', () => {
        worker = undefined;
        for (const call of pending.values()) call.reject(failure);
        pending.clear();
        if (!isStopped) options.onCrash(failure);
      });
  }

  function receive(message: Reply | WorkerEvent): void {
    if (message.type !== 'reply') {
      if (!isStopped) options.onEvent(message);
      return;
    }
    const call = pending.get(message.id);
    pending.delete(message.id);
    if (message.error !== undefined) call?.reject(new Error(message.error));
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
