import { isatty } from 'node:tty';
import type { Command } from 'commander';
import picocolors from 'picocolors';
import { cleanText } from '../text/clean';

export type JsonOption = Partial<Record<'json', boolean>>;

/** Adds a subcommand that takes `--json`. */
export const reporting = (parent: Command, name: string, description: string, isDefault = false): Command =>
  parent.command(name, { isDefault }).description(description).option('--json', 'print JSON for programs');

export const colors = picocolors.createColors(isatty(1) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

export const printJson = (value: object): void => print(JSON.stringify({ format: 1, ...value }, undefined, 2));

/** Prints `value` for programs, or its lines for people. */
export const present = ({ json }: JsonOption, value: object, lines: () => string[]): void =>
  json ? printJson(value) : print(...lines());

export const printError = (message: string): void =>
  void process.stderr.write(`orphan-reaper: ${cleanText(message, 2000)}\n`);

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) printError(warning);
}
