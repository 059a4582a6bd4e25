// "Tell once". A claim is an empty file that exactly one of any number of hooks and windows gets to create.
import fs from 'node:fs';
import path from 'node:path';
import { changedAt, listFolder } from '../files/read';
import { createOnce } from '../files/write';
import type { Paths } from './paths';

/** Below the state folder. Each topic decides for itself when its claims are forgotten. */
const FOLDERS = {
  subagents: 'subagents/claims-1',
  leftovers: 'announced',
  offers: 'offered',
  schedule: 'schedule',
  runaways: 'runaways',
};

export function claimsOn(paths: Paths, topic: keyof typeof FOLDERS) {
  const fileOf = (name: string): string => path.join(paths.state, FOLDERS[topic], name);
  const takenAt = (name: string): number | undefined => changedAt(fileOf(name));
  const has = (name: string): boolean => takenAt(name) !== undefined;
  const forget = (name: string): void => fs.rmSync(fileOf(name), { force: true });

  function take(name: string, lastsMs = Infinity): boolean {
    if (Date.now() - (takenAt(name) ?? NaN) > lastsMs) forget(name);
    return createOnce(fileOf(name));
  }

  return {
    has,
    takenAt,
    forget,
    names: (): string[] => listFolder(fileOf('')),
    /** True for the first caller, and again for the first after `lastsMs`. */
    take,
    /** Takes them all, and is true if any was free. Among callers at the same moment the last free name decides. */
    takeAny: (names: readonly string[]): boolean =>
      names
        .filter((name) => !has(name))
        .sort()
        .map((name) => take(name))
        .at(-1) ?? false,
    /** Takes it, or dates it from now. True the first time. */
    renew(name: string): boolean {
      const isFirst = take(name);
      fs.utimesSync(fileOf(name), new Date(), new Date());
      return isFirst;
    },
  };
}
