import { spawn, type ChildProcess } from 'node:child_process';

export interface HelperOptions {
  timeoutMs?: number;
  /** Added to this process's environment. */
  env?: Record<string, string>;
  input?: string;
}

export interface HelperResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

const DEFAULT_TIMEOUT_MS = 5000;

/** Runs a system program to its end. Rejects when it cannot start or outlasts its time limit, not on an exit code. */
export function runHelper(file: string, args: readonly string[], options: HelperOptions = {}): Promise<HelperResult> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, env, input } = options;
  return new Promise((resolve, reject) => {
    const isWindows = process.platform === 'win32';
    const child = spawn(file, args, { env: { ...process.env, ...env }, windowsHide: true, detached: !isWindows });
    const result: HelperResult = { code: null, stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (result.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (result.stderr += text));
    child.stdin.on('error', () => undefined).end(input);

    const timer = setTimeout(() => {
      reject(new Error(`${file} did not answer within ${timeoutMs} ms`));
      child.stdout.destroy();
      child.stderr.destroy();
      child.unref();
      // The PID is ours only until the child's exit has been collected.
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
      // On Unix tree-kill runs `ps`, which may be the very helper that hangs, so the helper's own group is ended instead.
      if (isWindows) killTree(child, 'SIGTERM');
      else process.kill(-child.pid, 'SIGKILL');
    }, timeoutMs);

    child.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ ...result, code });
    });
  });
}

/** Runs the system's own copy of a tool. A hook's PATH can lead into a project first, and cron's lacks /usr/sbin. */
export const runSystemTool = (
  name: string,
  args: readonly string[],
  options: HelperOptions = {},
): Promise<HelperResult> =>
  runHelper(name, args, {
    ...options,
    env: { ...options.env, PATH: `/usr/bin:/bin:/usr/sbin:/sbin:${process.env.PATH ?? ''}` },
  });

/** Only for a child that we spawned and still hold, since nothing is checked. The library is slow to load. */
export function killTree(child: ChildProcess, signal: NodeJS.Signals): void {
  void import('tree-kill').then(({ default: treeKill }) =>
    treeKill(child.pid ?? NaN, signal, () => child.kill(signal)),
  );
}

/** Our PATH, and after it the folders of package managers, which launchd and cron leave out. */
export const withToolFolders = (searchPath = process.env.PATH ?? ''): string =>
  process.platform === 'win32' ? searchPath : `${searchPath}:/usr/local/bin:/opt/homebrew/bin`;
