// Who runs inside something that a process provides: its terminal, or its PID namespace.
import fs from 'node:fs';
import { pidsOf } from '../../channels';
import { ttyName } from '../parse-process';
import { readHead } from '../procfs';
import type { Member, Survey } from './survey';

export function readTerminals({ info, open, found }: Member, { cache, holdersOf }: Survey): void {
  const runningOn = (tty: string): number[] =>
    [...cache.values()].flatMap(({ pid, stat }) => (stat.state !== 'Z' && ttyName(stat.tty) === tty ? pid : []));
  for (const { fd } of open.filter(({ target }) => /\/dev\/(?:pts\/)?ptmx$/.test(target))) {
    // Linux names the terminal since 4.14.
    const index = /^tty-index:\s+(\d+)$/m.exec(readHead(`/proc/${info.pid}/fdinfo/${fd}`))?.[1];
    const peers = index === undefined ? [] : [...runningOn(`pts/${index}`), ...pidsOf(holdersOf(`/dev/pts/${index}`))];
    found.push({ kind: 'terminal', peers, hasUnseenPeer: index === undefined });
  }
  // When the leader of a terminal's session exits, the kernel hangs up on what runs there.
  if (info.tty !== undefined && info.sid === info.pid) found.push({ kind: 'terminal', peers: runningOn(info.tty) });
}

let ownSpace: string | undefined;

/** When the first process of a PID namespace exits, the kernel kills all the others, also those that entered from outside. */
export function readNamespace({ info, found }: Member, { cache }: Survey): void {
  const space = spaceOf(info.pid);
  if (space === (ownSpace ??= spaceOf(process.pid)) || !/^NSpid:.*\d\t1$/m.test(readHead(`/proc/${info.pid}/status`))) {
    return;
  }
  const isBelow = (pid = 0): boolean => pid === info.pid || (pid > 1 && isBelow(cache.get(pid)?.stat.ppid));
  const inside = [...cache.values()].filter(
    ({ pid, stat }) => stat.state !== 'Z' && (isBelow(pid) || (space !== undefined && spaceOf(pid) === space)),
  );
  found.push({ kind: 'namespace', peers: pidsOf(inside) });
}

function spaceOf(pid: number): string | undefined {
  try {
    return fs.readlinkSync(`/proc/${pid}/ns/pid`);
  } catch {
    return undefined;
  }
}
