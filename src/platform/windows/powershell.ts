import path from 'node:path';
import { messageOf } from '../../text/errors';
import { runHelper } from '../helper';

/** Endpoint security can slow a CIM query to many seconds. */
const TIMEOUT_MS = 60_000;
const BACK_OFF_MS = 60_000;

export type RunScript = (script: string, env?: Record<string, string>) => Promise<string>;

/** Runs one script at a time, and none for a while after one has hung: queries that pile up can pin the WMI service. */
export function createScriptRunner(powershell: string, timeoutMs = TIMEOUT_MS): RunScript {
  let queue: Promise<unknown> = Promise.resolve();
  let failure: { until: number; message: string } | undefined;

  const run: RunScript = async (script, env) => {
    if (failure && performance.now() < failure.until) throw new Error(`${failure.message}; not tried again yet`);
    const args = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', script];
    // Inherited from PowerShell 7, its module path makes 5.1 load modules that it cannot run.
    const options = { timeoutMs, env: { PSModulePath: path.join(path.dirname(powershell), 'Modules'), ...env } };
    const { code, stdout, stderr } = await runHelper(powershell, args, options).catch((error: unknown) => {
      failure = { until: performance.now() + BACK_OFF_MS, message: messageOf(error) };
      throw error;
    });
    if (code !== 0) throw new Error(`PowerShell failed: ${stderr.trim().split('\n', 1)[0] ?? ''}`);
    return stdout;
  };

  return (script, env) => {
    const result = queue.then(() => run(script, env));
    queue = result.catch(() => undefined);
    return result;
  };
}
