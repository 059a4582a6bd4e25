import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { describeMatches } from '../../reaper/wording';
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
      const { previewRules } = await import('../../reaper/rule-preview');
      const patterns = await patternsOf(target);
      const lines: string[] = [];
      for (const pattern of patterns) {
        const isNew = await addPattern(resolvePaths(), 'protect', pattern);
        lines.push(`"${pattern}" ${isNew ? 'is now' : 'was already'} protected.`);
      }
      // The rule stands even where processes cannot be listed.
      const matches = await previewRules(createContext(), 'protect', patterns).catch(() => undefined);
      report(options, () => [...lines, ...(matches ? describeMatches(matches) : [])], { matches });
    });

  protect
    .command('remove')
    .description('stop protecting a program')
    .argument('<glob|pid>', TARGET_HELP)
    .option('--json', JSON_HELP)
    .action(async (target: string, options: Options) => {
      const { removePattern } = await import('../../store/config-edit');
      const { protect: stored } = loadConfig(resolvePaths());
      const named = stored.includes(target) ? [target] : await patternsOf(target);
      const patterns = named.filter((pattern) => stored.includes(pattern));
      if (patterns.length === 0) {
        throw new InputError(`"${named.join('", "')}" is not in the list: see "orphan-reaper protect list"`);
      }
      for (const pattern of patterns) await removePattern(resolvePaths(), 'protect', pattern);
      report(options, () => patterns.map((pattern) => `"${pattern}" is no longer protected.`));
    });

  protect
    .command('list', { isDefault: true })
    .description('show the protected globs')
    .option('--json', JSON_HELP)
    .action((options: Options) =>
      report(options, (globs) => (globs.length > 0 ? globs : ['Nothing is protected beyond the built-in rules.'])),
    );
}

async function patternsOf(target: string): Promise<string[]> {
  const glob = target.trim();
  if (glob === '') throw new InputError('The glob is empty');
  if (/^\d+$/.test(glob)) {
    return (await import('../../reaper/rule-preview')).patternsFor(createContext(), [{ pid: Number(glob) }]);
  }
  // A relative path that leads somewhere from here means that place, wherever its program is started.
  const fixedPart = /[*?[{]/.test(glob) ? path.dirname(`${glob.split(/[*?[{]/, 1)[0] ?? ''}x`) : glob;
  const isFromHere = /^\.\.?$|^[^*].*[\\/]/.test(glob) && !path.isAbsolute(glob) && fs.existsSync(fixedPart);
  return [isFromHere && (fixedPart !== '.' || glob.startsWith('.')) ? path.resolve(glob) : glob];
}

function report({ json }: Options, linesOf: (globs: string[]) => string[], more = {}): void {
  const { protect } = loadConfig(resolvePaths());
  if (json) printJson({ protect, ...more });
  else print(...linesOf(protect).map((line) => cleanText(line)));
}
