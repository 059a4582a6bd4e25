import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import { cleanText } from '../text/clean';

export const JSON_HELP = 'print JSON for programs';

export const colors = picocolors.createColors(isatty(1) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

export const printJson = (value: object): void => print(JSON.stringify({ format: 1, ...value }, undefined, 2));

export const printError = (message: string): void =>
  void process.stderr.write(`orphan-reaper: ${cleanText(message, 2000)}\n`);

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) printError(warning);
}
