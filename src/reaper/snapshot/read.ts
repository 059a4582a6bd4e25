import { readGivenText } from '../../files/read';
import { CAPABILITIES } from '../../platform/capabilities';
import type { Snapshot } from '../../platform/types';
import type { Config } from '../../store/config';
import { parseJsonc } from '../../store/jsonc';
import { resolvePaths } from '../../store/paths';
import { InputError, messageOf } from '../../text/errors';
import { configuredServers } from '../configured-servers';
import type { Examination } from '../examine';
import { decide, findSuspects, propose } from '../judge/index';
import { createTable, identityKey } from '../judge/table';
import type { Facts, Session } from '../judge/types';
import { recordedFiles, rulesOf } from '../rules';
import { MAX_SNAPSHOT_BYTES, snapshotSchema } from './format';

export interface Recording {
  snapshot: Snapshot;
  sessions: Session[];
  leftovers?: Facts['leftovers'];
}

export function readSnapshot(file: string): Recording {
  let text: string | undefined;
  try {
    text = readGivenText(file, MAX_SNAPSHOT_BYTES);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
  if (text === undefined) throw new InputError(`There is no file ${file}`);
  return parseSnapshot(text, file);
}

export function parseSnapshot(text: string, file: string): Recording {
  const {
    platform,
    takenAt,
    user,
    selfPid,
    processes,
    sessions = [],
    leftovers = [],
  } = parseJsonc(text, file, snapshotSchema);
  return {
    snapshot: {
      platform,
      capabilities: CAPABILITIES[platform],
      clock: 'file',
      now: takenAt,
      takenAt,
      user,
      selfPid,
      processes: processes.map((info) => ({
        ...timed(info),
        // An unknown parent counts as an owner, like one outside the container.
        ppid: info.ppid ?? 0,
        command: info.command ?? '',
        isFolderDeleted: info.isFolderDeleted ?? info.cwd?.endsWith(' (deleted)'),
        state: info.state === 'running' ? undefined : info.state,
      })),
    },
    sessions: sessions.map((session) => ({
      ...session,
      owner: session.owner && timed(session.owner),
      terminals: session.terminals?.map(timed),
      likely: session.likely?.map(timed),
      processes: session.processes.map(timed),
    })),
    leftovers: new Map(leftovers.map((entry) => [identityKey(timed(entry)), entry])),
  };
}

const timed = <T extends { startedAt?: number }>({ startedAt = NaN, ...rest }: T) => ({ ...rest, start: startedAt });

/** Judges a recording by its own platform, clock and user, and by this user's rules and server settings. */
export function examineRecording(recording: Recording, config: Config, minAge?: number): Examination {
  const { snapshot, sessions, leftovers } = recording;
  const files = recordedFiles();
  const configuredIn = configuredServers({ paths: resolvePaths(), env: process.env }, files);
  const rules = rulesOf(config, { minAge, files, configuredIn });
  const facts = { table: createTable(snapshot), sessions, rules, leftovers: leftovers ?? new Map() };
  const suspects = findSuspects(facts);
  return { config, facts, suspects, verdicts: decide(facts, propose(facts, suspects)), warnings: [] };
}
