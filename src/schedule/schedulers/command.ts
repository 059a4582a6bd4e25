import path from 'node:path';
import { runHelper, type HelperResult } from '../../platform/helper';
import { cleanText } from '../../text/clean';

/** Task Scheduler takes seconds to answer under endpoint security. */
const TIMEOUT_MS = 15_000;

export const ask = (file: string, args: string[], input?: string): Promise<HelperResult> =>
  runHelper(file, args, { timeoutMs: TIMEOUT_MS, env: { LC_ALL: 'C' }, input });

/** False too where the program is missing or hangs. */
export const succeeds = (file: string, args: string[]): Promise<boolean> =>
  ask(file, args).then(
    ({ code }) => code === 0,
    () => false,
  );

export async function demand(file: string, args: string[], input?: string): Promise<void> {
  const result = await ask(file, args, input);
  if (result.code !== 0) throw refusal(file, result);
}

export function refusal(file: string, { code, stdout, stderr }: HelperResult): Error {
  const said = cleanText((stderr || stdout).trim().replace(/\s+/g, ' '), 300);
  return new Error(`${path.basename(file)} failed with exit code ${String(code)}${said && `: ${said}`}`);
}
