import fs from 'node:fs';
import { codeOf } from '../text/errors';

/** Whether a path is known not to exist. One whose name could not be decoded, or that may not be looked at, is not. */
export function isMissing(path: string): boolean {
  try {
    fs.statSync(path);
    return false;
  } catch (error) {
    return (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') && !path.includes('\ufffd');
  }
}
