import { cleanText } from '../../../text/clean';
import { InputError } from '../../../text/errors';
import type { Kind } from './kind';

/** A process stands for its tree, whatever its verdict. */
export const findProcess: Kind = (_, id) => {
  const [, pid, start] = /^(\d+)(?:-(.+))?$/.exec(id) ?? [];
  if (pid === undefined) throw new InputError(`"${cleanText(id, 60)}" is neither a PID nor the id of a job`);
  return { roots: [{ pid: Number(pid), start: start === undefined ? undefined : Number(start) }] };
};
