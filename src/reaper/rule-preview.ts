// For whoever adds a rule: the rule that names a process, and what a rule matches now.
import { loadConfig } from '../store/config';
import type { PatternList } from '../store/config-edit';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { examine, inspectOrigin, listTable } from './examine';
import { whyLeftAlone } from './explain';
import { PLUMBING } from './jobs';
import { describe } from './judge/table';
import { leavesOf } from './judge/trees';
import type { Choice } from './kill/chosen';
import { commandPatternFor, patternFor } from './programs/naming';
import type { RuleMatch } from './report';
import { localFiles, rulesOf } from './rules';
import { textsOf } from './views';

/** The globs that name the programs which these processes are, or which their wrappers lead to. */
export async function patternsFor(context: Context, chosen: readonly Choice[]): Promise<string[]> {
  const table = await listTable(context);
  const programs = chosen.flatMap(({ pid, start }) => {
    const info = table.get(pid);
    if (!info || info.start !== (start ?? info.start)) throw new InputError(`No process has PID ${pid}`);
    if (info.command === '') throw new InputError(`The command of PID ${pid} cannot be read`);
    const leaves = leavesOf(table, info);
    const meant = leaves.filter((leaf) => leaf === info || !PLUMBING.test(table.programOf(leaf).name));
    if (meant.length > 0) return meant.map((leaf) => ({ info: leaf, isLoop: false }));
    // A shell that runs nothing else is a loop, and is itself what the rule is about.
    return { info: table.parentOf(leaves[0] ?? info) ?? info, isLoop: true };
  });
  await inspectOrigin(
    context,
    programs.map(({ info }) => info),
  );
  const files = localFiles();
  const patterns = programs.map(({ info, isLoop }) => {
    const pattern = isLoop ? commandPatternFor(info) : patternFor(info, table.programOf(info), files);
    if (pattern) return pattern;
    throw new InputError(
      `Nothing tells ${cleanText(describe(table, info))} from the same command in another project. Write a rule with its path.`,
    );
  });
  return [...new Set(patterns)];
}

/** What these globs match, judged as if they were in that list. */
export async function previewRules(
  context: Context,
  list: PatternList,
  globs: readonly string[],
): Promise<RuleMatch[]> {
  const stored = loadConfig(context.paths);
  const { facts, verdicts } = await examine(context, { config: { ...stored, [list]: [...stored[list], ...globs] } });
  const { table } = facts;
  const matches = rulesOf({ ...stored, [list]: globs }, facts.rules)[list];
  // Our own command line holds the glob.
  const matched = new Set(
    table.own((info) => !table.isSelf(info) && info.state !== 'zombie' && matches(info, table.programOf(info))),
  );
  const programs = [...matched].filter(
    (info) => table.programOf(info).role !== 'wrapper' || !table.childrenOf(info).some((child) => matched.has(child)),
  );
  await inspectOrigin(context, programs);
  return programs.map((info) => {
    const verdict = verdicts.find(({ tree }) => tree.members.includes(info));
    const objection = verdict
      ? (verdict.vetoes.at(-1) ?? (verdict.verdict === 'review' ? verdict.evidence.at(-1) : undefined))?.text
      : whyLeftAlone(facts, info);
    return {
      pid: info.pid,
      start: info.start,
      name: textsOf(table, info).name,
      cwd: info.cwd && cleanText(info.cwd),
      objection: list === 'allow' ? objection && cleanText(objection) : undefined,
      isVetoed: list === 'allow' ? !!verdict?.vetoes.length && verdict.dueAt === undefined : undefined,
    };
  });
}
