import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { ConfigError, InputError } from '../../text/errors';
import type { Answer, Call, Question, Reply, Request, WindowState, WorkerEvent } from './protocol';

/** A thread passes an error on without its class. */
const ERRORS: Partial<Record<string, new (message: string) => Error>> = { InputError, ConfigError };

interface Pending {
  resolve(value: never): void;
  reject(error: Error): void;
  ask?: (...args: unknown[]) => unknown;
}

/** The host's end of the worker thread, which starts at the first call and again at the first after a crash. */
export function createClient(
  distFolder: string,
  windowState: () => WindowState,
  onEvent: (event: WorkerEvent) => void,
) {
  const pending = new Map<number, Pending>();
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

  const answer = (message: Answer) => worker?.postMessage(message);

  async function relay({ id, args }: Question): Promise<void> {
    const call = pending.get(id);
    try {
      answer({ id, answer: isStopped ? undefined : await call?.ask?.(...args) });
    } catch (error) {
      answer({ id, answer: undefined });
      call?.reject(error as Error);
    }
  }

  function receive(message: Reply | Question | WorkerEvent): void {
    if (message.type === 'question') {
      void relay(message);
      return;
    }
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
      const last: unknown = args.at(-1);
      const ask = typeof last === 'function' ? (last as Pending['ask']) : undefined;
      const request: Request = { id: nextId++, method, args: ask ? args.slice(0, -1) : args, canAsk: !!ask };
      (worker ??= start()).postMessage(request);
      pending.set(request.id, { resolve, reject, ask });
    });

  return {
    call,
    async stop() {
      const finished = worker && call('finish');
      isStopped = true;
      // A closing window waits for its kills, but not for a person's answer.
      for (const id of pending.keys()) answer({ id, answer: undefined });
      await finished;
      await worker?.terminate();
    },
  };
}
