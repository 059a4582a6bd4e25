import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { describeMatches, type NamedJob } from '../../api/presenting';
import { loadConfig } from '../../store/config';
import { hasRule, textOfRule, type ProgramRule } from '../../text/program-rules';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import { present, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';

const TARGET_HELP = 'a glob for a name, package, path or command line, or the PID of a running program';

export function register(program: Command): void {
  const protect = program.command('protect').description('keep programs from ever being ended');

  reporting(protect, 'add', 'protect a program')
    .argument('<glob|pid>', TARGET_HELP)
    .option('--this-project', 'protect only the PID’s job in its own project, not its program everywhere')
    .action(async (target: string, options: JsonOption & { thisProject?: boolean }) => {
      const { addPatterns } = await import('../../store/config-edit');
      if (options.thisProject && !isPid(target)) throw new InputError('--this-project needs a PID');
      const rules = isPid(target) ? (await jobsOf(target)).map((job) => ruleFor(job, options)) : [globOf(target)];
      const added = await addPatterns(resolvePaths(), 'protect', rules);
      const lines = rules.map(
        (rule) => `"${textOfRule(rule)}" ${hasRule(added, rule) ? 'is now' : 'was already'} protected.`,
      );
      // The rule stands even where processes cannot be listed.
      const matches = await reaper.tools.previewRules('protect', rules).catch(() => undefined);
      report(options, () => [...new Set(lines), ...(matches ? describeMatches(matches) : [])], { matches });
    });

  reporting(protect, 'remove', 'stop protecting a program')
    .argument('<glob|pid>', `${TARGET_HELP}, or a line of "protect list"`)
    .action(async (target: string, options: JsonOption) => {
      const { removePatterns } = await import('../../store/config-edit');
      const { protect: stored } = loadConfig(resolvePaths());
      const listed = stored.filter((rule) => textOfRule(rule) === target);
      const named = listed.length > 0 ? listed : await rulesNamedBy(target);
      const rules = stored.filter((rule) => hasRule(named, rule));
      if (rules.length === 0) {
        throw new InputError(
          `"${textOfRule(named[0] ?? target)}" is not in the list: see "orphan-reaper protect list"`,
        );
      }
      await removePatterns(resolvePaths(), 'protect', rules);
      report(options, () => [...new Set(rules.map((rule) => `"${textOfRule(rule)}" is no longer protected.`))]);
    });

  reporting(protect, 'list', 'show the rules', true).action((options: JsonOption) =>
    report(options, (globs) => (globs.length > 0 ? globs : ['Nothing is protected beyond the built-in rules.'])),
  );
}

const isPid = (target: string): boolean => /^\d+$/.test(target.trim());

const jobsOf = (pid: string) => reaper.tools.nameJobs('protect', [{ pid: Number(pid) }]);

/** A command such as `npm run dev` has no program of its own, so it is always named with its project. */
function ruleFor({ program, here }: NamedJob, { thisProject = false }): ProgramRule {
  const rule = thisProject ? here : (program ?? here);
  if (rule === undefined) throw new InputError('Its working folder cannot be read. Write a rule with its path.');
  return rule;
}

/** Every rule that the editor or `protect add` may have stored for this target. */
async function rulesNamedBy(target: string): Promise<ProgramRule[]> {
  if (!isPid(target)) return [globOf(target)];
  return (await jobsOf(target)).flatMap(({ here, everywhere, program }) =>
    [here ?? [], everywhere, program ?? []].flat(),
  );
}

function globOf(target: string): string {
  const glob = target.trim();
  if (glob === '') throw new InputError('The glob is empty');
  // A relative path that leads somewhere from here means that place, wherever its program is started.
  const fixedPart = /[*?[{]/.test(glob) ? path.dirname(`${glob.split(/[*?[{]/, 1)[0] ?? ''}x`) : glob;
  const isFromHere = /^\.\.?$|^[^*].*[\\/]/.test(glob) && !path.isAbsolute(glob) && fs.existsSync(fixedPart);
  return isFromHere && (fixedPart !== '.' || glob.startsWith('.')) ? path.resolve(glob) : glob;
}

function report(options: JsonOption, linesOf: (globs: string[]) => string[], more = {}): void {
  const protect = loadConfig(resolvePaths()).protect.map(textOfRule);
  present(options, { protect, ...more }, () => linesOf(protect).map((line) => cleanText(line)));
}
