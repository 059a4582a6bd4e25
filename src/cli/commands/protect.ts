import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { describeMatches } from '../../reaper/wording';
import { loadConfig } from '../../store/config';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import { present, reporting, type JsonOption } from '../output';

const TARGET_HELP = 'a glob for a name, package, path or command line, or the PID of a running program';

export function register(program: Command): void {
  const protect = program.command('protect').description('keep programs from ever being ended');

  reporting(protect, 'add', 'protect a program')
    .argument('<glob|pid>', TARGET_HELP)
    .action(async (target: string, options: JsonOption) => {
      const { addPatterns } = await import('../../store/config-edit');
      const { previewRules } = await import('../../reaper/rule-preview');
      const patterns = await patternsOf(target);
      const added = await addPatterns(resolvePaths(), 'protect', patterns);
      const lines = patterns.map((each) => `"${each}" ${added.includes(each) ? 'is now' : 'was already'} protected.`);
      // The rule stands even where processes cannot be listed.
      const matches = await previewRules(createContext(), 'protect', patterns).catch(() => undefined);
      report(options, () => [...lines, ...(matches ? describeMatches(matches) : [])], { matches });
    });

  reporting(protect, 'remove', 'stop protecting a program')
    .argument('<glob|pid>', TARGET_HELP)
    .action(async (target: string, options: JsonOption) => {
      const { removePatterns } = await import('../../store/config-edit');
      const { protect: stored } = loadConfig(resolvePaths());
      const named = stored.includes(target) ? [target] : await patternsOf(target);
      const patterns = named.filter((pattern) => stored.includes(pattern));
      if (patterns.length === 0) {
        throw new InputError(`"${named.join('", "')}" is not in the list: see "orphan-reaper protect list"`);
      }
      await removePatterns(resolvePaths(), 'protect', patterns);
      report(options, () => patterns.map((pattern) => `"${pattern}" is no longer protected.`));
    });

  reporting(protect, 'list', 'show the protected globs', true).action((options: JsonOption) =>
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

function report(options: JsonOption, linesOf: (globs: string[]) => string[], more = {}): void {
  const { protect } = loadConfig(resolvePaths());
  present(options, { protect, ...more }, () => linesOf(protect).map((line) => cleanText(line)));
}
