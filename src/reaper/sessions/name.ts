import { win32 } from 'node:path';
import type { Session } from '../judge/types';

/** What its agent calls it, or else its folder's name. The Windows flavour of `basename` takes both separators. */
export const sessionNameOf = ({ name, workspace }: Pick<Session, 'name' | 'workspace'>): string | undefined =>
  [name?.trim(), win32.basename(workspace ?? ''), workspace].find(Boolean);
