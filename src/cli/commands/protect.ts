import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { explain } from '../../reaper/explain';
import { loadConfig } from '../../store/config';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import { JSON_HELP, print, printJson } from '../output';

const TARGET_HELP = 'a glob for a name, package, path or command line, or the PID of a running program';

interface Options {
  json?: boolean;
}

export function register(program: Command): void {
  const protect = program.command('protect').description('keep programs from ever being ended');

  protect
    .command('add')
    .description('protect a program')
    .argument('<glob|pid>', TARGET_HELP)
    .option('--json', JSON_HELP)
    .action(async (target: string, options: Options) => {
      const { addPattern } = await import('../../store/config-edit');
      const pattern = await patternOf(target);
      const isNew = await addPattern(resolvePaths(), 'protect', pattern);
      report(options, () => [`"${pattern}" ${isNew ? 'is now' : 'was already'} protected.`]);
    });

  protect
    .command('remove')
    .description('stop protecting a program')
    .argument('<glob|pid>', TARGET_HELP)
    .option('--json', JSON_HELP)
    .action(async (target: string, options: Options) => {
      const { removePattern } = await import('../../store/config-edit');
      const pattern = loadConfig(resolvePaths()).protect.includes(target) ? target : await patternOf(target);
      if (!(await removePattern(resolvePaths(), 'protect', pattern))) {
        throw new InputError(`"${pattern}" is not in the list: see "orphan-reaper protect list"`);
      }
      report(options, () => [`"${pattern}" is no longer protected.`]);
    });

  protect
    .command('list', { isDefault: true })
    .description('show the protected globs')
    .option('--json', JSON_HELP)
    .action((options: Options) =>
      report(options, (globs) => (globs.length > 0 ? globs : ['Nothing is protected beyond the built-in rules.'])),
    );
}

async function patternOf(target: string): Promise<string> {
  if (target.trim() === '') throw new InputError('The glob is empty');
  return /^\d+$/.test(target) ? (await explain(createContext(), Number(target))).process.pattern : target;
}

function report({ json }: Options, linesOf: (globs: string[]) => string[]): void {
  const { protect } = loadConfig(resolvePaths());
  if (json) printJson({ protect });
  else print(...linesOf(protect).map((line) => cleanText(line)));
}
