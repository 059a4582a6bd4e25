// The one way to end what a person chooses: plan from a fresh look, ask, end, record.
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import type { Context } from '../context';
import type { Reach } from '../subagents/types';
import { carryOut } from './carry-out';
import { containersEndedWith } from './kinds/held';
import { KINDS } from './kinds/index';
import { takeLook, type Cause, type Found, type Look } from './kinds/kind';
import { goesBeyond, planOf } from './plan';
import { resolve, type Resolved } from './resolve';
import type { Target } from './target';
import type { Ask, Ending, KillPlan } from './types';

export interface EndOptions extends Cause {
  /** Without it, the targets are ended as they are found. */
  ask?: Ask;
  /** Without `ask`, it gets the targets' cautions before anything is done. */
  tell?: (cautions: string[]) => void;
  /** Says where hooks run, without which no subagent can be stopped. */
  reach?: Reach;
  /** In place of the config's. */
  minAge?: number;
}

interface Survey {
  look: Look;
  targets: Map<Found, Target>;
  resolved: Resolved;
}

/** What `end` would do now. Changes nothing. */
export async function plan(
  context: Context,
  targets: readonly Target[],
  { reach }: Pick<EndOptions, 'reach'> = {},
): Promise<KillPlan> {
  return show(await survey(context, targets, { reach }));
}

/** What is confirmed is what ends: after a yes it looks again, and asks again where more would end than was agreed to. */
export async function end(context: Context, targets: readonly Target[], options: EndOptions = {}): Promise<Ending> {
  const { ask } = options;
  let agreed: KillPlan | undefined;
  for (let questions = 0; ; questions += 1) {
    const found = await survey(context, targets, options);
    if (!ask) options.tell?.([...found.targets.keys()].flatMap(({ shown }) => shown?.caution ?? []));
    if (!ask || !hasWork(found)) return finish(found, options);
    // A tree that never stops growing could never be agreed to, so the second question covers its growth.
    const mayGrow = questions > 1;
    if (agreed && !goesBeyond(planOf(found.resolved, found.targets), agreed, mayGrow)) return finish(found, options);
    agreed = await show(found);
    if (!(await ask(agreed, questions > 0))) return { isDeclined: true, results: [], targets: [], warnings: [] };
  }
}

async function survey(context: Context, chosen: readonly Target[], { reach, minAge }: EndOptions): Promise<Survey> {
  const look = takeLook(context, reach, minAge);
  const targets = new Map<Found, Target>();
  for (const target of new Map(chosen.map((each) => [`${each.kind} ${each.id}`, each])).values()) {
    const { kind, id } = target;
    if (!Object.hasOwn(KINDS, kind)) throw new InputError(`Nothing of the kind "${cleanText(kind, 60)}" can be ended`);
    targets.set(await KINDS[kind](look, id, target), { kind, id });
  }
  const resolved = await resolve(look, [...targets.keys()]);
  const doomed = resolved.trees.flatMap(({ members }) => members);
  for (const target of doomed.length > 0 ? await containersEndedWith(look, doomed) : []) {
    if (!chosen.some(({ id }) => id === target.id)) {
      targets.set({ ...(await KINDS[target.kind](look, target.id, {})), followsClient: true }, target);
    }
  }
  return { look, targets, resolved };
}

const hasWork = ({ targets, resolved }: Survey): boolean =>
  resolved.trees.length > 0 || [...targets.keys()].some((found) => (found.prepare ?? found.end) !== undefined);

/** With the ports and memory that only people need. */
async function show({ look: { context }, targets, resolved }: Survey): Promise<KillPlan> {
  const trees = resolved.trees.map(({ members }) => members);
  await context.platform.inspectListeners(trees);
  await context.platform.inspectUsage(trees.flat());
  return planOf(resolved, targets);
}

async function finish({ look, targets, resolved }: Survey, cause: Cause): Promise<Ending> {
  const going: Found[] = [];
  for (const found of targets.keys()) if ((await found.prepare?.()) !== false) going.push(found);
  const remaining = going.length < targets.size ? await resolve(look, going) : resolved;
  const results = await carryOut(look, remaining, cause);
  // After a withdrawal it is not known whose client has stayed.
  const stopping = going.filter(({ followsClient }) => !followsClient || remaining === resolved);
  await Promise.all(stopping.map(async (found) => found.end?.(cause)));
  const resultsOf = (target: Found) => results.flatMap(({ result, found }) => (found === target ? result : []));
  return {
    isDeclined: false,
    results: results.map(({ result }) => result),
    targets: [...targets].flatMap(([found, target]) =>
      found.conclude && (!found.end || stopping.includes(found))
        ? { ...target, ...found.conclude(resultsOf(found)) }
        : [],
    ),
    warnings: look.warnings.map((warning) => cleanText(warning)),
  };
}
