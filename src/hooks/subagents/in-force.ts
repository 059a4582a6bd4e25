import { lineageOf } from '../../agents/claude/subagents/meta';
import type { Paths } from '../../store/paths';
import { readStopMarks, type StopMark } from '../../store/subagents-stops';

/** The stop on a subagent or an ancestor. Going by ancestry also covers the children that it started since. */
export function stopInForce(paths: Paths, folder: string, id: string): StopMark | undefined {
  const marks = readStopMarks(paths);
  if (marks.size === 0) return undefined;
  return lineageOf(folder, id)
    .map((each) => marks.get(each))
    .find((mark) => mark && !mark.isOver);
}
