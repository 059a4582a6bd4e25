// Questions for a person at a terminal. They go to standard error where that is the terminal, apart from any JSON.
import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';

export const canAsk = (): boolean => isatty(0) && (isatty(1) || isatty(2));

const screen = (): NodeJS.WriteStream => (isatty(2) ? process.stderr : process.stdout);

/** Only a yes is a yes: Enter alone, Ctrl+C and Ctrl+D are not. */
export function confirm(lines: readonly string[], question: string): Promise<boolean> {
  const output = screen();
  output.write(`${lines.join('\n')}\n\n`);
  const reader = createInterface({ input: process.stdin, output });
  return new Promise((resolve) => {
    reader.on('close', () => resolve(false));
    reader.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(?:es)?$/i.test(answer.trim()));
      reader.close();
    });
  });
}

export interface Option<Value> {
  name: string;
  /** Stands for it once it is chosen. */
  short: string;
  description: string;
  value: Value;
}

/** Empty where the person cancels. */
export async function pickMany<Value>(message: string, choices: readonly Option<Value>[]): Promise<Value[]> {
  const { default: checkbox } = await import('@inquirer/checkbox');
  const output = screen();
  const pageSize = Math.max(7, output.rows - 8);
  return checkbox({ message, choices, pageSize, loop: false }, { output }).catch((error: unknown) => {
    if (error instanceof Error && error.name === 'ExitPromptError') return [];
    throw error;
  });
}
