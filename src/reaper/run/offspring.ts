// Finds everything that a `run` started, re-parented or not.
import type { ProcessInfo } from '../../platform/types';
import type { Context } from '../context';
import { inspectOrigin } from '../listing';
import { cameThroughCarrier } from '../judge/carriers';
import { carrierKindOf, isParentless } from '../judge/ownership';
import { identityKey, subtreeOf, type Table } from '../judge/table';
import type { Session } from '../judge/types';
import { RUN_MARKER } from '../judge/variables';

/** The command inherits this descriptor, open on the session's mark. Unlike a variable, it survives `env -i`. */
export const TAG_DESCRIPTOR = 97;

export interface Run {
  session: Session;
  /** The file behind `TAG_DESCRIPTOR`. */
  tagFile?: string;
  /** The command's PID, for as long as we hold it. */
  childPid?: number;
  /** What was the run's at the last look, and stays so wherever it is moved. */
  members: ProcessInfo[];
}

/** The tops of the run's trees: its command, and whatever has been cut off from it. Updates `run.members`. */
export async function findOffspring(context: Context, table: Table, run: Run): Promise<ProcessInfo[]> {
  const { session, tagFile } = run;
  const seen = new Set(run.members.map(identityKey));
  const self = table.get(process.pid);
  // An orphan goes to init or to the nearest subreaper, which can only be one of our own ancestors.
  const isCutOff = (info: ProcessInfo): boolean => {
    const parent = table.parentOf(info);
    return isParentless(table, info) || (parent !== undefined && parent !== self && table.isSelf(parent));
  };
  const cutOff = table.own(
    (info) => info.start >= (self?.start ?? NaN) && info.state !== 'zombie' && !table.isSelf(info) && isCutOff(info),
  );
  const unseen = cutOff.filter((info) => !seen.has(identityKey(info)));
  await inspectOrigin(context, unseen);

  const isMarked = (info: ProcessInfo): boolean =>
    info.env?.[RUN_MARKER]?.split(',').includes(session.key) === true ||
    (tagFile !== undefined && context.platform.fileAt?.(info.pid, TAG_DESCRIPTOR) === tagFile);
  const carriers = cutOff.filter((info) => carrierKindOf(table, info));
  const tops = [
    ...(self ? table.childrenOf(self) : []).filter(({ pid }) => pid === run.childPid),
    ...cutOff.filter(
      (info) => seen.has(identityKey(info)) || (isMarked(info) && !cameThroughCarrier(table, info, session, carriers)),
    ),
  ];
  run.members = tops.flatMap((top) =>
    carrierKindOf(table, top) ? [top] : subtreeOf(table, top, (child) => !carrierKindOf(table, child)),
  );
  return tops.filter(({ state }) => state !== 'zombie');
}
