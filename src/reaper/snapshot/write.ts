import type { Identity, ProcessInfo } from '../../platform/types';
import { cleanCommand, cleanText } from '../../text/clean';
import { hideSecretArguments } from '../../text/redact';
import { showsDetachment } from '../judge/detachment';
import { isParentless } from '../judge/ownership';
import { identityKey } from '../judge/table';
import type { Facts } from '../judge/types';
import { wallTime } from '../views';
import { SNAPSHOT_FORMAT, type SnapshotFile } from './format';

const MAX_COMMAND = 4000;

/** A redacted table that `scan --snapshot` judges as this machine was judged. */
export function snapshotOf({ table, sessions, leftovers }: Facts): SnapshotFile {
  const { snapshot } = table;
  const timed = ({ pid, start }: Identity) => ({ pid, startedAt: wallTime(snapshot, start) });
  return {
    format: SNAPSHOT_FORMAT,
    platform: snapshot.platform,
    takenAt: new Date(snapshot.takenAt).toISOString(),
    user: snapshot.user,
    selfPid: snapshot.selfPid,
    processes: snapshot.processes.map((row) => {
      const { start, ...info } = row;
      const isInspected = info.env !== undefined || info.stdout !== undefined;
      const detached = info.detached ?? (isInspected && isParentless(table, row) && showsDetachment(table, row));
      return {
        ...timed({ pid: info.pid, start }),
        ...info,
        ...cleanFields(info),
        detached: detached || undefined,
      };
    }),
    sessions: sessions.map((session) => ({
      key: session.key,
      kind: session.kind,
      state: session.state,
      owner: session.owner && timed(session.owner),
      ids: session.ids.map((id) => cleanText(id)),
      name: clean(session.name),
      workspace: clean(session.workspace),
      startSlack: session.startSlack,
      deadSince: wallTime(snapshot, session.deadSince ?? NaN),
      endedAt: wallTime(snapshot, session.endedAt ?? NaN),
      activeUntil: wallTime(snapshot, session.activeUntil ?? NaN),
      isShared: session.isShared,
      isHost: session.isHost,
      host: session.host,
      isHeld: session.isHeld,
      inherited: cleanValues(session.inherited),
      terminals: session.terminals?.map(timed),
      processes: session.processes.map((entry) => ({
        ...timed(entry),
        startedBy: clean(entry.startedBy),
        detachedWith: entry.detachedWith,
      })),
      likely: session.likely?.map((entry) => ({ ...timed(entry), startedBy: clean(entry.startedBy) })),
      detachedWith: session.detachedWith,
      detachingCalls: session.detachingCalls?.map(({ after, until, ways }) => ({
        after: wallTime(snapshot, after) ?? '',
        until: wallTime(snapshot, until) ?? '',
        ways,
      })),
      adopted: session.adopted,
    })),
    leftovers: snapshot.processes.flatMap((info) => {
      const { since = NaN, isKept } = leftovers?.get(identityKey(info)) ?? {};
      const moment = wallTime(snapshot, since);
      return moment ? { ...timed(info), since: moment, isKept } : [];
    }),
  };
}

function cleanFields(info: Omit<ProcessInfo, 'start'>) {
  const command = cleanCommand(info, MAX_COMMAND);
  const argv =
    info.command.length <= MAX_COMMAND
      ? info.argv && hideSecretArguments(info.argv).map((word) => cleanText(word, MAX_COMMAND))
      : undefined;
  return {
    command,
    // A secret can span arguments, so they are given only where they say no more than the command does.
    argv: argv?.join(' ') === command ? argv : undefined,
    executable: clean(info.executable),
    cwd: clean(info.cwd),
    stdoutPath: clean(info.stdoutPath),
    env: cleanValues(info.env),
    listens: info.listens?.map((listener) => (typeof listener === 'string' ? cleanText(listener) : listener)),
  };
}

const clean = (text: string | undefined): string | undefined => text && cleanText(text);

const cleanValues = (env: ProcessInfo['env']): Record<string, string> | undefined =>
  env && Object.fromEntries(Object.entries(env).map(([name, value]) => [name, cleanText(value)]));
