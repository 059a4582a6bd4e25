import type { ChildProcess, StdioOptions } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import tty from 'node:tty';
import spawn from 'cross-spawn';
import { codeOf } from '../../text/errors';
import { TAG_DESCRIPTOR } from './offspring';

export interface StartedCommand {
  child: ChildProcess;
  /** The exit code as a shell gives it: 128 + N after signal N, 127 when not found, 126 when not executable. */
  exit: Promise<{ code: number; error?: Error }>;
}

export interface CommandOptions {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Those to pass on beyond the first three. */
  descriptors: readonly number[];
  /** The file to open as `TAG_DESCRIPTOR`. */
  tagFile?: string;
  /** Node undoes an ignored hang-up, for itself and its children, so the command has to be told anew. */
  isUnderNohup: boolean;
}

const PASSED_ON: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

/** Starts the command on our own terminal and streams. From here on signals go to it, and no longer end this process. */
export function startCommand(
  argv: readonly string[],
  { env, cwd, descriptors, tagFile, isUnderNohup }: CommandOptions,
): StartedCommand {
  const isWindows = process.platform === 'win32';
  const [file = '', ...args] =
    isUnderNohup && !isWindows ? ['/bin/sh', '-c', `trap '' HUP; exec "$@"`, 'run', ...argv] : argv;
  // A terminal sends Ctrl+C to the command as well, and to many programs a second one means "quit at once".
  const isInTerminal = isWindows || [0, 1, 2].some((fd) => tty.isatty(fd));
  for (const signal of isWindows ? (['SIGINT', 'SIGBREAK'] as const) : [...PASSED_ON, ...FROM_KEYBOARD]) {
    process.on(signal, () => {
      if (PASSED_ON.includes(signal) || !isInTerminal) child.kill(signal);
    });
  }

  const tag = tagFile === undefined ? undefined : fs.openSync(tagFile, 'r');
  const passed = new Map([0, 1, 2, ...descriptors].map((fd) => [fd, fd]));
  if (tag !== undefined) passed.set(TAG_DESCRIPTOR, tag);
  const stdio: StdioOptions = Array.from(
    { length: Math.max(...passed.keys()) + 1 },
    (_, fd) => passed.get(fd) ?? 'ignore',
  );
  const child = spawn(file, args, { stdio, env, cwd });
  if (tag !== undefined) fs.closeSync(tag);

  const exit: StartedCommand['exit'] = new Promise((resolve) => {
    child.on('error', (error) => resolve({ code: codeOf(error) === 'ENOENT' ? 127 : 126, error }));
    child.on('exit', (code, signal) => resolve({ code: code ?? 128 + (signal ? os.constants.signals[signal] : 0) }));
  });
  return { child, exit };
}
