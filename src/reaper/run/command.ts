import fs from 'node:fs';
import os from 'node:os';
import tty from 'node:tty';
import type { ChildProcess, StdioOptions } from 'node:child_process';
import spawn from 'cross-spawn';
import { codeOf } from '../../text/errors';
import { TAG_DESCRIPTOR } from './offspring';

export interface Command {
  child: ChildProcess;
  /** The exit code as a shell gives it: 128 + N after signal N, 127 when not found, 126 when not executable. */
  exit: Promise<{ code: number; error?: Error }>;
}

const PASSED_ON: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

/** Starts the command on our own terminal and streams. From here on signals go to it, and no longer end this process. */
export function startCommand(
  [file = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  tagFile?: string,
): Command {
  const isWindows = process.platform === 'win32';
  // A terminal sends Ctrl+C to the command as well, and to many programs a second one means "quit at once".
  const isInTerminal = isWindows || [0, 1, 2].some((fd) => tty.isatty(fd));
  for (const signal of isWindows ? (['SIGINT', 'SIGBREAK'] as const) : [...PASSED_ON, ...FROM_KEYBOARD]) {
    process.on(signal, () => {
      if (PASSED_ON.includes(signal) || !isInTerminal) child.kill(signal);
    });
  }

  const tag = tagFile === undefined ? undefined : fs.openSync(tagFile, 'r');
  const stdio: StdioOptions =
    tag === undefined ? 'inherit' : [0, 1, 2, ...Array<'ignore'>(TAG_DESCRIPTOR - 3).fill('ignore'), tag];
  const child = spawn(file, args, { stdio, env });
  if (tag !== undefined) fs.closeSync(tag);

  const exit: Command['exit'] = new Promise((resolve) => {
    child.on('error', (error) => resolve({ code: codeOf(error) === 'ENOENT' ? 127 : 126, error }));
    child.on('exit', (code, signal) => resolve({ code: code ?? 128 + (signal ? os.constants.signals[signal] : 0) }));
  });
  return { child, exit };
}
