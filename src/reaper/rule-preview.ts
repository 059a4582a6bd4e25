// For whoever adds a rule: the rule that names a process, and what a rule matches now.
import { loadConfig } from '../store/config';
import type { PatternList } from '../store/config-edit';
import type { ProgramRule } from '../text/program-rules';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { examine } from './examine';
import { inspectOrigin, listTable } from './listing';
import { whyLeftAlone } from './explain';
import { PLUMBING } from './jobs';
import { leavesOf } from './judge/trees';
import type { Choice } from './kill/target';
import { commandPatternFor, nameCommand, nameJob, patternFor, type JobNaming } from './programs/naming';
import type { RuleMatch } from './report';
import { localFiles, rulesOf } from './rules';
import { textsOf } from './views';

export interface NamedJob extends JobNaming {
  /** The glob for its program alone, whatever its arguments and its project. */
  program?: string;
}

/** The rules for the jobs that these processes are, or that their wrappers lead to. */
export async function nameJobs(context: Context, list: PatternList, chosen: readonly Choice[]): Promise<NamedJob[]> {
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
  // A protection that lapses when the server takes another port would let a sweep end it.
  const options = { isAnyNumber: list === 'protect' };
  return programs.map(({ info, isLoop }) => {
    if (isLoop) return { ...nameCommand(info, files), program: commandPatternFor(info) };
    const program = table.programOf(info);
    return { ...nameJob(info, program, files, options), program: patternFor(info, program, files) };
  });
}

/** What these rules match, judged as if they were in that list. */
export async function previewRules(
  context: Context,
  list: PatternList,
  rules: readonly ProgramRule[],
): Promise<RuleMatch[]> {
  const stored = loadConfig(context.paths);
  const { facts, verdicts } = await examine(context, { config: { ...stored, [list]: [...stored[list], ...rules] } });
  const { table } = facts;
  const matches = rulesOf({ ...stored, [list]: rules }, facts.rules)[list];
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
