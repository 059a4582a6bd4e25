import { lineageOf } from '../../agents/claude/subagents/meta';
import type { Paths } from '../../store/paths';
import { readStopMarks, type StopMark } from '../../store/subagents-stops';
import type { Fields } from '../../text/fields';
import { foldersOf } from './input';

/** The stop on a subagent or an ancestor. Going by ancestry also covers the children that it started since. */
export async function stopInForce(paths: Paths, input: Fields, id: string): Promise<StopMark | undefined> {
  const marks = new Map([...readStopMarks(paths)].filter(([, { isOver }]) => !isOver));
  if (marks.size === 0) return undefined;
  return lineageOf(await foldersOf(input), id)
    .map((each) => marks.get(each))
    .find(Boolean);
}
