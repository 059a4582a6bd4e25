import fs from 'node:fs';
import type { NamedJob, RuleMatch } from '../../../api/presenting';
import type { Identity } from '../../../platform/types';
import { loadConfig, readConfigText } from '../../../store/config';
import type { PatternList } from '../../../store/config-edit';
import { addPatterns, carryOver, ensureConfigFile, removePatterns, setConfigValue } from '../../../store/config-edit';
import { textOfRule, type ProgramRule } from '../../../text/program-rules';
import { cleanText } from '../../../text/clean';
import type { Served, Serving } from './serving';

export interface RuleCalls {
  rulesFile(): string;
  /** The saved text of a file, if that is the rules file under any of its names. */
  savedRules(file: string): string | undefined;
  carryOver(before: string, now: string, unsaved: string): string;
  nameJobs(list: PatternList, chosen: Identity[]): NamedJob[];
  /** The rules that a report shows as these, with their secrets redacted. */
  storedAs(list: PatternList, shown: string[]): ProgramRule[];
  previewRules(list: PatternList, patterns: ProgramRule[]): RuleMatch[];
  /** Gives those that were not there already. */
  addPatterns(list: PatternList, patterns: ProgramRule[]): ProgramRule[];
  removePatterns(list: PatternList, patterns: ProgramRule[]): void;
  setAutoReap(isOn: boolean): void;
}

export function serveRules({ reaper: { context, tools }, changing }: Serving): Served<RuleCalls> {
  const { paths } = context;
  return {
    rulesFile: () => ensureConfigFile(paths),
    savedRules: (file) =>
      fs.realpathSync.native(file) === fs.realpathSync.native(paths.config) ? readConfigText(paths) : undefined,
    carryOver,
    nameJobs: tools.nameJobs,
    storedAs: (list, shown) => loadConfig(paths)[list].filter((rule) => shown.includes(cleanText(textOfRule(rule)))),
    previewRules: tools.previewRules,
    addPatterns: (list, patterns) => changing(addPatterns(paths, list, patterns)),
    removePatterns: (list, patterns) => changing(removePatterns(paths, list, patterns)),
    setAutoReap: (isOn) => changing(setConfigValue(paths, ['autoReap'], isOn)),
  };
}
