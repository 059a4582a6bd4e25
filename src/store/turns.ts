// Whether a session is at work, as its hooks last said. Only for agents whose own files do not tell.
import fs from 'node:fs';
import * as v from 'valibot';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from './paths';
import { sessionFile } from './session-marks';

const FORMAT = 1;
const schema = v.object({ id: v.string(), isIdle: v.boolean(), at: v.number() });
export type Turn = v.InferOutput<typeof schema>;

export const writeTurn = (paths: Paths, key: string, turn: Turn): void =>
  writeRecord(sessionFile(paths, key, 'turn'), FORMAT, turn);

export const readTurn = (paths: Paths, key: string): Turn | undefined =>
  readRecord(sessionFile(paths, key, 'turn'), FORMAT, schema);

export const forgetTurn = (paths: Paths, key: string): void =>
  fs.rmSync(sessionFile(paths, key, 'turn'), { force: true });
