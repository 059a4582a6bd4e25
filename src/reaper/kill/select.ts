// Picks findings for a kill by what they have in common. What is not listed is never picked.
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../text/errors';
import { foldJobs } from '../jobs';
import type { Finding, Report, SessionView } from '../report';

/** A finding must meet all that are given. */
export interface Selection {
  /** A session's key, name or id, or its owner's PID. */
  session?: string;
  /** The folder that it works in, or one above that. */
  in?: string;
  review?: boolean;
}

export function selectFindings({ findings, sessions }: Report, selection: Selection): Finding[] {
  const session = selection.session === undefined ? undefined : findSession(sessions, selection.session);
  const isInFolder = selection.in === undefined ? undefined : folderTest(selection.in, findings);
  return findings.filter(
    (finding) =>
      finding.killable &&
      (!session || finding.session === session.key) &&
      (!isInFolder || isInFolder(finding)) &&
      (!selection.review || finding.verdict === 'review'),
  );
}

function findSession(sessions: readonly SessionView[], text: string): SessionView {
  const [found, ...others] = sessions.filter(({ key, name, ids, owner }) =>
    [key, name, ...ids, ...(owner ? [String(owner.pid)] : [])].includes(text),
  );
  if (!found) throw new InputError(`No session is "${text}". "orphan-reaper sessions" lists them`);
  if (others.length > 0) {
    throw new InputError(
      `Several sessions are "${text}". Use a key: ${[found, ...others].map(({ key }) => key).join(', ')}`,
    );
  }
  return found;
}

function folderTest(text: string, findings: readonly Finding[]): (finding: Finding) => boolean {
  // An unset shell variable must not stand for the current folder.
  if (text === '') throw new InputError('The folder must not be empty');
  const exists = fs.statSync(text, { throwIfNoEntry: false })?.isDirectory();
  const folders = [path.resolve(text), ...(exists ? [fs.realpathSync.native(text)] : [])];
  const isInFolder = ({ processes }: Finding): boolean => {
    // Linux marks a working folder that has been removed, as a finished worktree is.
    const cwd = foldJobs(processes)[0]?.program.cwd?.replace(/ \(deleted\)$/, '');
    return cwd !== undefined && folders.some((folder) => isWithin(folder, cwd));
  };
  if (!exists && !findings.some(isInFolder)) throw new InputError(`${text} is not a folder`);
  return isInFolder;
}

function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
