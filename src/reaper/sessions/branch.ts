import path from 'node:path';
import { statOf, tryReadText } from '../../files/read';

/** The branch that is checked out in a folder, also in a worktree. It reads two small files, and runs no git. */
export function branchIn(folder: string): string | undefined {
  const git = path.join(folder, '.git');
  if (!statOf(git)) return folder === path.dirname(folder) ? undefined : branchIn(path.dirname(folder));
  const linked = /^gitdir: (.+?)\r?$/m.exec(tryReadText(git) ?? '')?.[1];
  const head = tryReadText(path.resolve(folder, linked ?? git, 'HEAD')) ?? '';
  return /^ref: refs\/heads\/(?!\.invalid)(.+?)\r?$/m.exec(head)?.[1];
}
