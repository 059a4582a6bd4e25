import { win32 } from 'node:path';
import { labelOf } from '../../agents/index';
import type { Session } from '../judge/types';

/** What its agent calls it, or else its folder's name. The Windows flavour of `basename` takes both separators. */
export function sessionNameOf({ kind, name, workspace, isHost, isShared }: Session): string | undefined {
  if (isHost) return `${labelOf(kind)} ${isShared ? 'editor' : 'daemon'}`;
  return [name?.trim(), win32.basename(workspace ?? ''), workspace].find(Boolean);
}
