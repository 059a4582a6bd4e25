import { loadConfig } from '../../store/config';
import type { Context } from '../context';
import { examine } from '../examine';
import type { Report } from '../report';
import { reportOn } from '../scan';
import type { SnapshotFile } from './format';
import { examineRecording, readSnapshot } from './read';
import { snapshotOf } from './write';

export async function takeSnapshot(context: Context): Promise<{ snapshot: SnapshotFile; warnings: string[] }> {
  const { facts, warnings } = await examine(context);
  return { snapshot: snapshotOf(facts), warnings };
}

export const scanSnapshot = ({ paths }: Context, file: string, minAge?: number): Report =>
  reportOn(examineRecording(readSnapshot(file), loadConfig(paths), minAge));
