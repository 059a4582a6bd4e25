// VS Code runs an extension's uninstall script only after a restart or two. The scheduled job and the hooks see
// sooner that they are unwanted.
import fs from 'node:fs';
import path from 'node:path';
import { withLock } from '../files/lock';
import { listFolder, readText } from '../files/read';
import type { Paths } from '../store/paths';
import { jobFile, readJobRecord, writeJobRecord, type JobRecord } from './job';
import type { ScheduleSource } from './types';

const MAX_OBSOLETE_BYTES = 4_000_000;

/** A job that a hook installed goes with the extension too. */
export const isExtensionsJob = ({ installedBy }: JobRecord): boolean =>
  installedBy === 'extension' || installedBy === 'hook';

/** The known folders of the extension, with that of this source in place of an earlier version's. */
export function extensionsWith(known: readonly string[] = [], { by, distFolder }: ScheduleSource): string[] {
  const folder = path.dirname(distFolder);
  if (by !== 'extension' || known.includes(folder)) return [...known];
  return [...known.filter((other) => path.dirname(other) !== path.dirname(folder)), folder];
}

/** Tells an installed job of this editor's extension. */
export async function noteExtension(paths: Paths, source: ScheduleSource): Promise<void> {
  if (!fs.existsSync(jobFile(paths))) return;
  await withLock(jobFile(paths), () => {
    const record = readJobRecord(jobFile(paths));
    if (record) writeJobRecord(paths, { ...record, extensions: extensionsWith(record.extensions, source) });
  });
}

export const hasLostItsExtension = (record: JobRecord): boolean =>
  isExtensionsJob(record) && areUninstalled(record.extensions);

/** Whether the extension has gone from every editor that is known to have run it. */
export const areUninstalled = (folders: readonly string[] = []): boolean =>
  folders.length > 0 && !folders.some(isInstalled);

/** An update puts a folder with another version beside it. An uninstall lists the folder in `.obsolete` at once. */
function isInstalled(folder: string): boolean {
  const idOf = (name: string): string => name.replace(/-\d+\.\d+\.\d+.*$/, '');
  const root = path.dirname(folder);
  const obsolete = readText(path.join(root, '.obsolete'), MAX_OBSOLETE_BYTES) ?? '';
  return listFolder(root).some(
    (name) => idOf(name) === idOf(path.basename(folder)) && !obsolete.includes(`${JSON.stringify(name)}:true`),
  );
}
